#include "experiments/datasets/dataset.h"

#include "data/forms/synthesis/form_file.h"
#include "data/manuscripts/manuscript_file.h"
#include "data/parallel.h"
#include "eval/ink.h"
#include "experiments/datasets/made_sets.h"
#include "experiments/datasets/set_memory.h"
#include "experiments/restoration/flattening.h"
#include "kernels/core/error.h"
#include "nn/model.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

// Not for the scored pages: restoring does it to them, and their input is scored as it came.
void even_out_light(std::vector<PagePair>& pages) {
  for_each_in_parallel(static_cast<int>(pages.size()), [&](int i) {
    pages[i].degraded = evenly_lit(pages[i].degraded, pages[i].form->blank, pages[i].dpi);
  });
}

PairSet forms_of(const Config& config, const fs::path& file, int copies) {
  const FormMaker maker = form_maker_for(config);
  make_room_for_forms(maker, config, copies);
  ensure_form_file(file, maker);
  PairSet pages = load_form_file(file);
  if (pages.train.empty() || pages.test.empty()) {
    fail("{}: no {} document aligned; degrade them less, or give data.form a blank with more print on it",
         file.string(), pages.train.empty() ? "training" : "test");
  }
  return pages;
}

const fs::path& root_of(const DataConfig& data) {
  if (!data.root.empty()) return data.root;
  fail("data.root is not set; add data.root=DIR, where DIR holds {{train,test}}/{{degraded,clean}}");
}

Colour input_colour(const Config& config) { return colour_for_channels(signature_of(config.model).input_channels); }

Split scored_split(const Config& config) { return config.scored_split == "val" ? Split::kVal : Split::kTest; }

void require_scored_pages(size_t pages) {
  if (pages == 0) fail("test.split is val, but there are no validation pages; add some, or set test.split=test");
}

PairSet fitted_to_model(PairSet pages, const Config& config) {
  const Colour degraded = input_colour(config), clean = colour_for_channels(signature_of(config.model).output_channels);
  if (scored_split(config) == Split::kVal) pages.test = pages.val;
  require_scored_pages(pages.test.size());
  if (config.data.form.even_light) {
    even_out_light(pages.train);
    even_out_light(pages.val);
  }
  for (std::vector<PagePair>* split : {&pages.train, &pages.val, &pages.test}) {
    for (PagePair& pair : *split) {
      pair.degraded = convert_colour(pair.degraded, degraded);
      pair.clean = convert_colour(config.data.binarise ? binarise_by_otsu(pair.clean) : pair.clean, clean);
    }
  }
  return pages;
}

PairSet scored_pages_of(const Config& config) {
  const DataConfig& data = config.data;
  if (data.kind == "drawn") return draw_pair_set(completed(data.drawn, config));
  if (data.kind == "form") return load_form_file(data.file, scored_split(config));
  if (data.kind == "manuscript") return load_manuscript_file(data.file, scored_split(config));
  return load_pair_set(root_of(data), input_colour(config), scored_split(config));
}

PairSet pages_of(const Config& config, const fs::path& folder, int copies) {
  const DataConfig& data = config.data;
  if (data.kind == "drawn") {
    make_room_for_drawn_pages(config, copies);
    return draw_pair_set(completed(data.drawn, config));
  }
  const fs::path file = data.file.empty() ? folder / kDatasetName : data.file;
  if (data.kind == "form") return forms_of(config, file, copies);
  if (data.kind == "manuscript") {
    make_room_for_manuscripts(config, copies);
    ensure_manuscript_file(file, config);
    return load_manuscript_file(file);
  }
  const fs::path& root = root_of(data);
  make_room_for_pairs(config, copies);
  return load_pair_set(root, input_colour(config));
}

}  // namespace

PairSet load_dataset(const Config& config, const fs::path& folder, int copies) {
  return fitted_to_model(pages_of(config, folder, copies), config);
}

std::vector<PagePair> load_test_pages(const Config& config) {
  return fitted_to_model(scored_pages_of(config), config).test;
}

int check_dataset(const Config& config) {
  const DataConfig& data = config.data;
  const Split scored = scored_split(config);
  if (data.kind == "drawn") return split_size(data.drawn.count, scored);
  if (data.kind == "form") return form_maker_for(config).size(scored);
  if (data.kind == "manuscript") return ManuscriptMaker(completed(data.manuscript, config)).size(scored);
  size_t pages = 0;
  for (const Split split : kSplits) {
    const size_t pairs = match_split(root_of(data), split).size();
    if (split == scored) pages = pairs;
  }
  require_scored_pages(pages);
  return static_cast<int>(pages);
}

}  // namespace inkmend
