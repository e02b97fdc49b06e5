#include "experiments/datasets/made_sets.h"

#include "data/forms/synthesis/form_file.h"
#include "data/manuscripts/manuscript_file.h"
#include "experiments/files/file_lock.h"
#include "experiments/process/progress.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

void ensure_file(const fs::path& file, const SetFormat& format, const std::string& recipe,
                 const std::function<void()>& write) {
  if (!fs::exists(file)) {
    // Runs that share the file may start together; one makes it while the others wait.
    FileLock lock(file.parent_path() / ("." + file.filename().string() + ".lock"));
    lock.lock();
    if (!fs::exists(file)) {
      say(fmt::format("Making {}.", file.string()));
      write();
    }
  }
  if (StoredSet(file, format).text("recipe") == recipe) return;
  fail("{}: made from other data keys, input files or channels; delete it, or write elsewhere", file.string());
}

void report_alignment(const fs::path& file) {
  const AlignmentSummary summary = summarise_alignment(file);
  for (const std::string& refusal : summary.refusals) say("Not aligned, and left out of the pairs: " + refusal + ".");
  say(fmt::format("{} of {} documents aligned, with a median of {} inliers and a median inlier ratio of {:.3f}.",
                  summary.aligned, summary.aligned + summary.refusals.size(), summary.median_inliers,
                  summary.median_inlier_ratio));
}

}  // namespace

FormMaker form_maker_for(const Config& config) {
  FormConfig recipe = config.data.form;
  recipe.seed = config.data.seed;
  return {recipe, load_form(recipe.source)};
}

void ensure_manuscript_file(const fs::path& file, const Config& config) {
  const ManuscriptConfig recipe = completed(config.data.manuscript, config);
  ensure_file(file, kManuscriptSet, ManuscriptMaker(recipe).recipe(),
              [&] { write_manuscript_file(file, recipe, shown_as("pages")); });
}

void ensure_form_file(const fs::path& file, const FormMaker& maker) {
  ensure_file(file, kFormSet, maker.recipe(), [&] { write_form_file(file, maker, shown_as("documents")); });
  report_alignment(file);
}

PageProgress shown_as(const char* unit) {
  return [unit, bar = std::shared_ptr<Progress>()](int done, int total) mutable {
    if (!bar) bar = std::make_shared<Progress>(unit, total, done);
    bar->show(done);
  };
}

}  // namespace inkmend
