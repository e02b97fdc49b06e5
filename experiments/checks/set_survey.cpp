#include "experiments/checks/set_survey.h"

#include <deque>

#include "data/forms/synthesis/form_file.h"
#include "data/manuscripts/manuscript_file.h"
#include "experiments/files/json_file.h"
#include "experiments/process/progress.h"

namespace inkmend {
namespace {

// Not by parse_record, which refuses steps that it could not make, and passes over the alignment.
void read_record(const std::string& text, const Form& form, SurveyedDocument& document) {
  try {
    const Json json = Json::parse(text);
    const Json& alignment = json.at("alignment");
    document.parameters = json.at("degradation").get<std::map<std::string, double>>();
    document.page = json.at("form").at("page").get<int>() - 1;
    document.refusal = alignment.at("refusal");
    document.matches = alignment.at("matches");
    document.inliers = alignment.at("inliers");
    document.inlier_ratio = alignment.at("inlier_ratio");
    if (document.page >= 0 && document.page < std::ssize(form.pages)) return;
  } catch (const Json::exception&) {  // the same message
  }
  fail("the record of {} is damaged", document.name);
}

bool holds_manuscripts(const std::filesystem::path& file) {
  try {
    return Hdf5Group::open_file(file).text("format") == kManuscriptSet.name;
  } catch (const std::runtime_error&) {
    return false;  // opening it as a set says what is wrong
  }
}

}  // namespace

SetSurvey survey_set(const std::filesystem::path& file, int most_pages) {
  const bool of_forms = !holds_manuscripts(file);
  const StoredSet set(file,
                      of_forms ? SetFormat{kFormSet.name, kFormSet.version, "a set that synth made"} : kManuscriptSet);
  SetSurvey survey;
  if (of_forms) {
    const std::string packed = set.text("form");
    survey.form = set.naming_file([&] { return unpack_form(packed); });
  }
  std::deque<SurveyedDocument> documents;  // which stay in place while work on them waits
  std::optional<Progress> progress;
  set.for_each_page(
      [&](const StoredPage& page) -> PageWork {
        SurveyedDocument& document = documents.emplace_back(SurveyedDocument{page.name, page.split});
        if (!of_forms) document.parameters = page.group.group("parameters").numbers();
        const bool measured = !page.group.has("refusal") && most_pages-- > 0;
        const auto work = [&, record = of_forms ? page.group.text("record") : "",
                           pixels = measured ? page.group.fetch_image(of_forms ? "aligned" : "degraded") : nullptr] {
          if (survey.form) read_record(record, *survey.form, document);
          if (pixels) document.statistics = page_statistics(convert_colour(pixels(), Colour::kGrey));
        };
        return [&set, work] { set.naming_file(work); };
      },
      [&](int done, int total) {
        if (!progress) progress.emplace("documents checked", total, done);
        progress->show(done);
      });
  survey.documents.assign(std::make_move_iterator(documents.begin()), std::make_move_iterator(documents.end()));
  return survey;
}

}  // namespace inkmend
