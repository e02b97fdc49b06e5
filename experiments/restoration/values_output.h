// The values.json, values.csv and review.html that `restore --values` makes of all pages together.
#pragma once
#include "eval/word_reader.h"
#include "experiments/doubt/review.h"

namespace inkmend {

class ValuesOutput {
 public:
  // Throws if `out` holds a file of those names that must not be replaced.
  ValuesOutput(const Form& form, Signals weights, std::filesystem::path out);

  // Adds the fields to `values`, and returns that as JSON. Threads may call it at once.
  std::string read(PageValues values, const FilledPage& page, int page_of_form, const WordReader& reader);

  ReviewEntries& review() { return review_; }

  // Writes the files, in which `pages` take the place of those named in `replaced`, and adds each to `written`.
  void write(const std::vector<PageValues>& pages, const std::set<std::string>& replaced,
             std::vector<std::filesystem::path>& written) const;

 private:
  Signals weights_;
  std::filesystem::path out_;
  std::vector<std::vector<Field>> fields_;  // of each page of the form
  ReviewEntries review_;
};

// Removes what an earlier run wrote in `out` about these pages.
void drop_values(const std::filesystem::path& out, const std::set<std::string>& replaced);

}  // namespace inkmend
