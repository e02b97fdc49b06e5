#include "experiments/dataset.h"

#include "data/manuscript_file.h"
#include "experiments/file_lock.h"
#include "experiments/progress.h"
#include "kernels/core/error.h"
#include "nn/model.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

template <class Recipe>
Recipe completed(Recipe recipe, const Config& config) {
  recipe.seed = config.data.seed;
  recipe.channels = signature_of(config.model).input_channels;
  return recipe;
}

PageProgress shown_as(const char* unit) {
  return [unit, bar = std::shared_ptr<Progress>()](int done, int total) mutable {
    if (!bar) bar = std::make_shared<Progress>(unit, total, done);
    bar->show(done);
  };
}

void ensure_manuscript_file(const fs::path& file, const Config& config) {
  const ManuscriptConfig recipe = completed(config.data.manuscript, config);
  if (!fs::exists(file)) {
    // Runs that share the file may start together; one makes it while the others wait.
    FileLock lock(file.parent_path() / ("." + file.filename().string() + ".lock"));
    lock.lock();
    if (!fs::exists(file)) {
      say(fmt::format("Making {}.", file.string()));
      write_manuscript_file(file, recipe, shown_as("pages"));
    }
  }
  if (!manuscript_file_matches(file, recipe)) {
    fail("{}: damaged, or made from other data keys, text, pages or channels; delete it, or write elsewhere",
         file.string());
  }
}

PairSet pages_of(const Config& config, const fs::path& folder) {
  const DataConfig& data = config.data;
  if (data.kind == "drawn") return draw_pair_set(completed(data.drawn, config));
  if (data.kind == "manuscript") {
    const fs::path file = data.file.empty() ? folder / kDatasetName : data.file;
    ensure_manuscript_file(file, config);
    return load_manuscript_file(file);
  }
  if (data.root.empty()) {
    fail("data.root is not set; add data.root=DIR, where DIR holds {{train,test}}/{{degraded,clean}}");
  }
  return load_pair_set(data.root, colour_for_channels(signature_of(config.model).input_channels));
}

}  // namespace

PairSet load_dataset(const Config& config, const fs::path& folder) {
  PairSet pages = pages_of(config, folder);
  const Colour restored = colour_for_channels(signature_of(config.model).output_channels);
  for (std::vector<PagePair>* split : {&pages.train, &pages.val, &pages.test}) {
    for (PagePair& pair : *split) pair.clean = convert_colour(pair.clean, restored);
  }
  return pages;
}

fs::path synthesise_dataset(const Config& config, const fs::path& folder, bool images) {
  if (config.data.kind != "manuscript") fail("data.kind is {}, but synth makes only manuscript", config.data.kind);
  fs::path file = folder / kDatasetName;
  for (const Split split : kSplits) {
    if (fs::exists(file) || !fs::exists(folder / split_name(split))) continue;
    fail("{} holds a folder {} but no {}, so its pages may be your own; give --out another", folder.string(),
         split_name(split), kDatasetName);
  }
  ensure_manuscript_file(file, config);
  if (images) {
    FileLock lock(folder / ".lock");
    if (!lock.try_lock()) fail("{} is in use by another inkmend; wait for that one", folder.string());
    export_manuscript_file(file, folder, shown_as("pages exported"));
  }
  return file;
}

}  // namespace inkmend
