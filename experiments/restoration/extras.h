// What `restore` writes on request besides the pages: searchable PDFs, uncertainty maps and the values of forms.
#pragma once
#include <optional>

#include "eval/word_reader.h"
#include "experiments/doubt/review.h"
#include "experiments/restoration/output_plan.h"

namespace inkmend {

class Group;

struct ExtrasChoice {
  bool pdf = false, uncertainty = false, values = false;
  std::string language{};  // Tesseract's name
  double dpi = 0;          // of every page, in place of what its file says
  Signals weights{};
};

// For a model that was trained with this YAML, which may be empty.
std::string language_for(const std::string& config);

class Extras {
 public:
  // A missing language throws here, and so does a file of values that must not be replaced.
  Extras(ExtrasChoice choice, const Form* form, std::filesystem::path out);

  const ExtrasChoice& choice() const { return choice_; }
  std::vector<Companion> companions() const;

  // No input of the plan is ever removed.
  void spare_inputs(const OutputPlan& plan);
  // Before a page's PNG is written, removes the PDF and map that an earlier run made of it. Threads may call it at
  // once.
  void remove_outdated(const PlannedPage& planned);

  // Threads may call these at once, for pages whose PNG has been written.
  void add_text(const PlannedPage& planned, const Page& restored);
  void add_values(const PlannedPage& planned, const FilledPage& page, int page_of_form);

  // All ranks call it. The leader, which has the `outcomes` of all pages, writes what spans several and returns every
  // extra file. What fails is added to the plan's failures.
  std::vector<std::filesystem::path> finish(Group& group, OutputPlan& plan, std::span<const std::string> outcomes);

 private:
  using ByOutput = std::map<std::filesystem::path, std::string>;

  std::string name_of(const PlannedPage& planned) const;
  void drop_values(const std::set<std::string>& names) const;

  ExtrasChoice choice_;
  std::filesystem::path out_;
  std::vector<std::vector<Field>> fields_;  // of each page of the form
  std::optional<WordReader> reader_;
  std::set<std::filesystem::path> inputs_;
  ReviewEntries review_;
  std::mutex mutex_;
  ByOutput text_layers_, values_, replaced_;
};

}  // namespace inkmend
