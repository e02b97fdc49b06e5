#include "data/manuscript_file.h"

#include <fmt/core.h>

#include <opencv2/core/utility.hpp>
#include <set>
#include <stdexcept>

#include "data/atomic_file.h"
#include "data/hdf5_group.h"
#include "data/page_writer.h"
#include "data/parallel.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFormat = "inkmend manuscripts";
constexpr int64_t kFormatVersion = 1;

// Making a large page takes about 200 MB, so even a large machine works on few at once.
int pages_at_once() { return std::clamp(2 * cv::getNumThreads(), 1, 16); }

std::string key_of(int index) { return fmt::format("{:06}", index); }

struct PackedPage {
  ManuscriptPage page;
  PackedImage degraded{page.pair.degraded}, clean{page.pair.clean};
};

void store(const Hdf5Group& group, const PackedPage& packed) {
  const PagePair& pair = packed.page.pair;
  group.write_image("degraded", packed.degraded);
  group.write_image("clean", packed.clean);
  group.set("name", pair.name);
  group.set("dpi", pair.dpi);
  if (pair.text) group.set("text", *pair.text);
  const Hdf5Group parameters = group.create_group("parameters");
  for (const auto& [name, value] : packed.page.parameters) parameters.set(name, value);
}

class StoredSet {
 public:
  explicit StoredSet(const fs::path& path) : path_(path), root_(naming_file([&] { return open_checked(path); })) {}

  std::string recipe() const {
    return naming_file([&] { return root_.text("recipe"); });
  }

  int size(Split split) const {
    return naming_file([&] { return root_.group(std::string(split_name(split))).size(); });
  }

  std::string name(Split split, int index) const {
    return naming_file([&] {
      std::string name = page(split, index).text("name");
      if (fs::path(name).is_absolute() || ("/" + name + "/").find("/../") != name.npos) {
        throw std::runtime_error(fmt::format("the page name {} leaves its folder", name));
      }
      return name;
    });
  }

  PagePair pair(Split split, int index) const {
    PagePair pair{.name = name(split, index), .degraded = {}, .clean = {}};
    return naming_file([&] {
      const Hdf5Group group = page(split, index);
      pair.degraded = group.read_image("degraded");
      pair.clean = group.read_image("clean");
      pair.dpi = group.number("dpi");
      if (group.has("text")) pair.text = group.text("text");
      if (pair.degraded.size() == pair.clean.size() && pair.degraded.type() == pair.clean.type()) return pair;
      throw std::runtime_error(fmt::format("the two images of {} differ in shape", pair.name));
    });
  }

 private:
  static Hdf5Group open_checked(const fs::path& path) {
    if (!fs::exists(path)) throw std::runtime_error("there is no such file");
    Hdf5Group root = Hdf5Group::open_file(path);
    if (!root.has("format") || root.text("format") != kFormat) throw std::runtime_error("it is not a manuscript set");
    const double version = root.number("format_version");
    if (version == kFormatVersion) return root;
    throw std::runtime_error(
        fmt::format("its format is version {}, and this inkmend reads {}", version, kFormatVersion));
  }

  Hdf5Group page(Split split, int index) const {
    return root_.group(fmt::format("{}/{}", split_name(split), key_of(index)));
  }

  template <class Read>
  std::invoke_result_t<Read> naming_file(Read read) const {
    try {
      return read();
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(fmt::format("cannot read {}: {}; make the set again", path_.string(), error.what()));
    }
  }

  fs::path path_;
  Hdf5Group root_;
};

// Pages left from another set would be trained and tested on with this one's.
void require_no_other_pages(const StoredSet& set, Split split, const fs::path& folder) {
  if (!fs::exists(folder)) return;
  std::set<fs::path> ours;
  for (int i = 0; i < set.size(split); ++i) ours.insert(folder / (set.name(split, i) + ".png"));
  for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
    if (file.extension() != ".png" || ours.contains(file)) continue;
    throw std::runtime_error(fmt::format("{} belongs to another set; export to an empty folder", file.string()));
  }
}

void export_pair(const PagePair& pair, const fs::path& folder) {
  write_png(folder / "degraded" / (pair.name + ".png"), pair.degraded, pair.dpi);
  write_png(folder / "clean" / (pair.name + ".png"), pair.clean, pair.dpi);
  if (pair.text) write_file(folder / "text" / (pair.name + ".txt"), *pair.text);
}

}  // namespace

void write_manuscript_file(const fs::path& file, const ManuscriptConfig& config, const PageProgress& progress) {
  const ManuscriptMaker maker(config);
  write_file_by_path(file, [&](const fs::path& aside) {
    const Hdf5Group root = Hdf5Group::create_file(aside);
    root.set("format", kFormat);
    root.set("format_version", kFormatVersion);
    root.set("recipe", maker.recipe());
    int done = 0;
    for (const Split split : kSplits) {
      const Hdf5Group pages = root.create_group(std::string(split_name(split)));
      for (int first = 0; first < maker.size(split); first += pages_at_once()) {
        const int count = std::min(pages_at_once(), maker.size(split) - first);
        std::vector<std::optional<PackedPage>> batch(count);
        for_each_in_parallel(count, [&](int i) { batch[i] = PackedPage{maker.make(split, first + i)}; });
        for (int i = 0; i < count; ++i) {
          store(pages.create_group(key_of(first + i)), *batch[i]);
          if (progress) progress(++done, maker.config().count);
        }
      }
    }
    root.flush();
  });
}

bool manuscript_file_matches(const fs::path& file, const ManuscriptConfig& config) {
  const std::string wanted = ManuscriptMaker(config).recipe();
  try {
    return StoredSet(file).recipe() == wanted;
  } catch (const std::runtime_error&) {
    return false;
  }
}

PairSet load_manuscript_file(const fs::path& file) {
  const StoredSet set(file);
  const auto load = [&](Split split) {
    std::vector<PagePair> pairs(set.size(split));
    for (int i = 0; i < std::ssize(pairs); ++i) pairs[i] = set.pair(split, i);
    return pairs;
  };
  return {load(Split::kTrain), load(Split::kVal), load(Split::kTest)};
}

void export_manuscript_file(const fs::path& file, const fs::path& folder, const PageProgress& progress) {
  const StoredSet set(file);
  int done = 0, total = 0;
  for (const Split split : kSplits) {
    require_no_other_pages(set, split, folder / split_name(split) / "clean");
    total += set.size(split);
  }
  for (const Split split : kSplits) {
    for (int first = 0; first < set.size(split); first += pages_at_once()) {
      const int count = std::min(pages_at_once(), set.size(split) - first);
      std::vector<PagePair> batch(count);
      for (int i = 0; i < count; ++i) batch[i] = set.pair(split, first + i);
      for_each_in_parallel(count, [&](int i) { export_pair(batch[i], folder / split_name(split)); });
      if (progress) progress(done += count, total);
    }
  }
}

}  // namespace inkmend
