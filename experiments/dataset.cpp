#include "experiments/dataset.h"

#include "data/atomic_file.h"
#include "data/forms/synthesis/form_file.h"
#include "data/manuscript_file.h"
#include "data/parallel.h"
#include "data/transcript.h"
#include "eval/ink.h"
#include "experiments/config/reader.h"
#include "experiments/file_lock.h"
#include "experiments/progress.h"
#include "experiments/restoration/flattening.h"
#include "kernels/core/error.h"
#include "kernels/cpu/available_memory.h"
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

void ensure_file(const fs::path& file, const std::function<void()>& write, const std::function<bool()>& matches) {
  if (!fs::exists(file)) {
    // Runs that share the file may start together; one makes it while the others wait.
    FileLock lock(file.parent_path() / ("." + file.filename().string() + ".lock"));
    lock.lock();
    if (!fs::exists(file)) {
      say(fmt::format("Making {}.", file.string()));
      write();
    }
  }
  if (!matches()) {
    fail("{}: damaged, or made from other data keys, input files or channels; delete it, or write elsewhere",
         file.string());
  }
}

void ensure_manuscript_file(const fs::path& file, const Config& config) {
  const ManuscriptConfig recipe = completed(config.data.manuscript, config);
  ensure_file(
      file, [&] { write_manuscript_file(file, recipe, shown_as("pages")); },
      [&] { return manuscript_file_matches(file, recipe); });
}

void report_alignment(const fs::path& file) {
  const AlignmentSummary summary = summarise_alignment(file);
  for (const std::string& refusal : summary.refusals) say("Not aligned, and left out of the pairs: " + refusal + ".");
  say(fmt::format("{} of {} documents aligned, with a median of {} inliers and a median inlier ratio of {:.3f}.",
                  summary.aligned, summary.aligned + summary.refusals.size(), summary.median_inliers,
                  summary.median_inlier_ratio));
}

FormMaker form_maker_for(const Config& config) {
  FormConfig recipe = config.data.form;
  recipe.seed = config.data.seed;
  return {recipe, load_form(recipe.source)};
}

// Loading would otherwise go on until the kernel ends the process, and only after the whole set has been made.
void require_room_for(const FormMaker& maker, const Config& config, int copies) {
  const Signature model = signature_of(config.model);
  const double needed =
      copies * maker.pixels_a_page() * config.data.form.count * (model.input_channels + model.output_channels);
  const auto free = static_cast<double>(available_memory());
  if (needed <= free) return;
  fail(
      "data.count is {}, and so many documents need {:.1f} GB of memory{}, but {:.1f} GB is free; lower data.count or "
      "data.dpi",
      config.data.form.count, needed / 1e9, copies > 1 ? " on all of this machine's ranks" : "", free / 1e9);
}

void ensure_form_file(const fs::path& file, const FormMaker& maker) {
  ensure_file(
      file, [&] { write_form_file(file, maker, shown_as("documents")); },
      [&] { return set_file_matches(file, kFormSet, maker.recipe()); });
  report_alignment(file);
}

// Not for the scored pages: restoring does it to them, and their input is scored as it came.
void even_out_light(std::vector<PagePair>& pages) {
  for_each_in_parallel(static_cast<int>(pages.size()), [&](int i) {
    pages[i].degraded = evenly_lit(pages[i].degraded, pages[i].form->blank, pages[i].dpi);
  });
}

PairSet forms_of(const Config& config, const fs::path& file, int copies) {
  const FormMaker maker = form_maker_for(config);
  require_room_for(maker, config, copies);
  ensure_form_file(file, maker);
  PairSet pages = load_form_file(file);
  if (pages.train.empty() || pages.test.empty()) {
    fail("{}: no {} document aligned; degrade them less, or give data.form a blank with more print on it",
         file.string(), pages.train.empty() ? "training" : "test");
  }
  return pages;
}

void refuse_foreign_folders(const fs::path& folder, const std::vector<std::string>& names) {
  if (fs::exists(folder / kDatasetName)) return;
  for (const std::string& name : names) {
    if (!fs::exists(folder / name)) continue;
    fail("{} holds a folder {} but no {}, so its files may be your own; remove them, or give --out another",
         folder.string(), name, kDatasetName);
  }
}

void export_alone(const fs::path& folder, const std::function<void()>& write) {
  FileLock lock(folder / ".lock");
  if (!lock.try_lock()) fail("{} is in use by another inkmend; wait for that one", folder.string());
  write();
}

void synthesise_forms(const Config& config, const fs::path& folder, bool images) {
  const fs::path file = folder / kDatasetName;
  refuse_foreign_folders(folder, {"form", "records"});
  ensure_form_file(file, form_maker_for(config));
  export_alone(folder, [&] {
    if (config.data.form.source.blank.empty()) write_file(folder / "form/blank.pdf", registration_form_pdf());
    export_form_records(file, folder);
    if (images) export_form_pages(file, folder, shown_as("documents exported"));
  });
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
  if (data.kind == "drawn") return draw_pair_set(completed(data.drawn, config));
  const fs::path file = data.file.empty() ? folder / kDatasetName : data.file;
  if (data.kind == "form") return forms_of(config, file, copies);
  if (data.kind == "manuscript") {
    ensure_manuscript_file(file, config);
    return load_manuscript_file(file);
  }
  return load_pair_set(root_of(data), input_colour(config));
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

fs::path synthesise_dataset(const Config& config, const fs::path& folder, bool images) {
  const std::string& kind = config.data.kind;
  if (kind != "manuscript" && kind != "form") fail("data.kind is {}, but synth makes only manuscript and form", kind);
  fs::path file = folder / kDatasetName;
  refuse_foreign_folders(folder, {"train", "val", "test"});
  if (kind == "form") {
    synthesise_forms(config, folder, images);
    return file;
  }
  ensure_manuscript_file(file, config);
  if (images) export_alone(folder, [&] { export_manuscript_file(file, folder, shown_as("pages exported")); });
  return file;
}

fs::path remake_document(const fs::path& record_file, std::span<const std::string> overrides, const fs::path& folder) {
  const std::string json = read_transcript(record_file);
  try {
    DocumentRecord record = parse_record(json);
    ConfigReader moved(with_overrides({}, overrides));
    moved.read("data.form", record.source.blank);
    moved.read("data.fields", record.source.fields);
    moved.reject_unread();
    const std::string refusal = export_form_document(record, folder);
    if (!refusal.empty()) say(fmt::format("Not aligned, so there is only the scan: {}.", refusal));
    return folder / "scans" / (record.name + ".png");
  } catch (const std::runtime_error& error) {
    fail("cannot make the document of {}: {}", record_file.string(), error.what());
  }
}

}  // namespace inkmend
