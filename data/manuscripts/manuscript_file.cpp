#include "data/manuscripts/manuscript_file.h"

#include <fmt/core.h>

#include "data/files/atomic_file.h"
#include "data/pages/page_writer.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

PageStore prepare(const ManuscriptPage& page) {
  return
      [page, degraded = PackedImage(page.pair.degraded), clean = PackedImage(page.pair.clean)](const Hdf5Group& group) {
        group.write_image("degraded", degraded);
        group.write_image("clean", clean);
        group.set("name", page.pair.name);
        group.set("dpi", page.pair.dpi);
        if (page.pair.text) group.set("text", *page.pair.text);
        const Hdf5Group parameters = group.create_group("parameters");
        for (const auto& [name, value] : page.parameters) parameters.set(name, value);
      };
}

PairReading read(const StoredPage& page) {
  const Hdf5Group& group = page.group;
  return [name = page.name, degraded = group.fetch_image("degraded"), clean = group.fetch_image("clean"),
          dpi = group.number("dpi"), text = group.has("text") ? std::optional(group.text("text")) : std::nullopt] {
    PagePair pair{name, degraded(), clean(), dpi, text};
    if (pair.degraded.size() == pair.clean.size() && pair.degraded.type() == pair.clean.type()) return pair;
    throw std::runtime_error(fmt::format("the two images of {} differ in shape", name));
  };
}

void export_pair(const PagePair& pair, const fs::path& folder) {
  write_png(folder / "degraded" / (pair.name + ".png"), pair.degraded, pair.dpi);
  write_png(folder / "clean" / (pair.name + ".png"), pair.clean, pair.dpi);
  if (pair.text) write_file(folder / "text" / (pair.name + ".txt"), *pair.text);
}

}  // namespace

void write_manuscript_file(const fs::path& file, const ManuscriptConfig& config, const PageProgress& progress) {
  const ManuscriptMaker maker(config);
  write_set_file(
      file, kManuscriptSet, {{"recipe", maker.recipe()}}, [&](Split split) { return maker.size(split); },
      [&](Split split, int index) { return prepare(maker.make(split, index)); }, progress);
}

PairSet load_manuscript_file(const fs::path& file, std::optional<Split> only) {
  return StoredSet(file, kManuscriptSet).load_pairs([&](const StoredPage& page) {
    return page.split == only.value_or(page.split) ? read(page) : PairReading{};
  });
}

void export_manuscript_file(const fs::path& file, const fs::path& folder, const PageProgress& progress) {
  const StoredSet set(file, kManuscriptSet);
  const auto read_for_export = [&](const StoredPage& page, const fs::path& split) -> PageWork {
    return [&set, split, reading = read(page)] { export_pair(set.naming_file(reading), split); };
  };
  set.export_pages(folder, read_for_export, progress);
}

}  // namespace inkmend
