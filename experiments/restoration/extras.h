// What `restore` writes on request besides the pages: searchable PDFs, uncertainty maps and the values of forms.
#pragma once
#include <optional>

#include "experiments/restoration/output_plan.h"
#include "experiments/restoration/values_output.h"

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
  void spare_inputs(const OutputPlan& plan) { inputs_ = plan.inputs; }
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
  void finish_pdfs(OutputPlan& plan, std::span<const std::string> outcomes, std::span<const std::string> layers,
                   std::vector<std::filesystem::path>& written) const;
  void finish_values(std::span<const std::string> values, std::span<const std::string> names,
                     std::vector<std::filesystem::path>& written) const;

  ExtrasChoice choice_;
  std::filesystem::path out_;
  std::optional<WordReader> reader_;
  std::optional<ValuesOutput> form_values_;
  InputFiles inputs_;
  std::mutex mutex_;
  ByOutput text_layers_, values_, replaced_;
};

}  // namespace inkmend
