#include "experiments/restoration/values_output.h"

#include <fmt/core.h>

#include <algorithm>

#include "data/files/atomic_file.h"
#include "data/forms/synthesis/places.h"
#include "experiments/doubt/confidence.h"
#include "experiments/doubt/field_reader.h"
#include "experiments/doubt/values_file.h"
#include "experiments/process/progress.h"
#include "experiments/restoration/output_plan.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

constexpr const char* kReviewName = "review.html";

}  // namespace

ValuesOutput::ValuesOutput(const Form& form, Signals weights, fs::path out)
    : weights_(std::move(weights)), out_(std::move(out)) {
  for (const FormPage& page : form.pages) {
    fields_.push_back(page.fields.empty() ? find_places_to_write(page, form.dpi) : page.fields);
  }
  if (std::all_of(form.pages.begin(), form.pages.end(), [](const FormPage& page) { return page.fields.empty(); })) {
    say(fmt::format("{} names no fields, so its cells and rules are read; --form with --fields names them.",
                    form.name));
  }
  earlier_values(out_);
  if (fs::exists(out_ / kReviewName) && !is_review_page(out_ / kReviewName)) {
    refuse_to_replace(out_ / kReviewName, kRestoredBy);
  }
}

std::string ValuesOutput::read(PageValues values, const FilledPage& page, int page_of_form, const WordReader& reader) {
  const std::vector<Field>& fields = fields_.at(page_of_form);
  for (const Field& field : fields) {
    FieldValue& value = values.values.emplace_back(read_field(page, field, reader, fields));
    value.confidence = confidence_of(value.signals, weights_);
  }
  review_.add(values, page);
  return to_json_text(values);
}

void ValuesOutput::write(const std::vector<PageValues>& pages, const std::set<std::string>& replaced,
                         std::vector<fs::path>& written) const {
  const size_t earlier = write_values(out_, pages, replaced);
  written.insert(written.end(), {out_ / kValuesJson, out_ / kValuesCsv});
  write_file(out_ / kReviewName, review_page(review_, pages, earlier));
  written.push_back(out_ / kReviewName);
}

void drop_values(const fs::path& out, const std::set<std::string>& replaced) {
  if (reviews_any_of(out / kReviewName, replaced)) fs::remove(out / kReviewName);
  if (replaced.empty() || !fs::exists(out / kValuesJson)) return;
  try {
    const size_t before = earlier_values(out).size();
    if (write_values(out, {}, replaced) < before) say("Removed the earlier values of the pages that were replaced.");
  } catch (const std::runtime_error& error) {
    warn(fmt::format("Any values of the pages that were replaced are outdated, but stay: {}", error.what()));
  }
}

}  // namespace inkmend
