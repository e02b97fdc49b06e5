#include "experiments/scoring/results.h"

#include "experiments/files/json_file.h"

namespace inkmend {
namespace {

constexpr const char* kFormat = "inkmend-results";

Json number_or_null(std::optional<double> score) { return score ? Json(*score) : Json(); }

Json encode(const TextScores& scores) {
  Json json, counts;
  for (const TextMeasure& measure : kTextMeasures) {
    const Edits& edits = scores.*measure.edits;
    json[std::string(measure.name)] = number_or_null(edits.rate());
    counts[std::string(measure.name)] = {{"substitutions", edits.substitutions},
                                         {"insertions", edits.insertions},
                                         {"deletions", edits.deletions},
                                         {"length", edits.length}};
  }
  json["edits"] = counts;
  return json;
}

Json encode(const Reading& reading) {
  Json json = encode(reading.scores);
  json["read"] = reading.text;
  return json;
}

Json encode(const DigitChanges& changes) {
  Json json;
  for (const DigitMeasure& measure : kDigitMeasures) {
    json[std::string(measure.name)] = number_or_null(changes.share(changes.*measure.count));
  }
  json["digits"] = {
      {"right_before", changes.right_before}, {"altered", changes.altered}, {"replaced", changes.replaced}};
  return json;
}

Json encode(const ScoredPage& page, const std::vector<Measure>& measures) {
  Json json{{"name", page.name}};
  for (const Measure& measure : measures) json[std::string(measure.name)] = number_or_null(page.image.*measure.score);
  for (const AddedScore& score : page.added) json[score.name] = number_or_null(score.value);
  if (page.image.marks_kept) json["mark_pixels"] = page.image.mark_pixels;
  if (page.reading) json.update(encode(*page.reading));
  if (page.changes) json.update(encode(*page.changes));
  if (page.digits) json["digit_fates"] = *page.digits;
  if (page.floor) json["floor"] = encode(*page.floor);
  return json;
}

Json encode(const ScoreSheet& sheet) {
  Json json{{"pages", sheet.size()}}, deviations, left_out, pages = Json::array();
  const std::vector<Measure> measures = measures_of(sheet);
  const auto add = [&](const std::string& name, const Summary& summary) {
    json[name] = number_or_null(summary.mean);
    deviations[name] = summary.deviation;
    left_out[name] = summary.left_out;
  };
  for (const Measure& measure : measures) add(std::string(measure.name), summarise(sheet, measure));
  for (const AddedScore& measure : added_to(sheet)) add(measure.name, summarise(sheet, measure));
  for (const AddedScore& measure : added_to(sheet)) {
    json["better"][measure.name] = measure.higher_is_better ? "higher" : "lower";
  }
  if (const auto total = total_edits(sheet, &ScoredPage::reading)) json.update(encode(*total));
  if (const auto total = total_changes(sheet)) json.update(encode(*total));
  if (const auto total = total_edits(sheet, &ScoredPage::floor)) json["floor"] = encode(*total);
  for (const ScoredPage& page : sheet) pages.push_back(encode(page, measures));
  json.update({{"std", deviations}, {"left_out", left_out}, {"per_page", pages}});
  return json;
}

Reading decode_reading(const Json& json) {
  Reading reading{json.at("read"), {}};
  for (const TextMeasure& measure : kTextMeasures) {
    const Json& edits = json.at("edits").at(std::string(measure.name));
    reading.scores.*
        measure.edits = {edits.at("substitutions"), edits.at("insertions"), edits.at("deletions"), edits.at("length")};
  }
  return reading;
}

std::optional<double> decode_score(const Json& page, std::string_view name) {
  const Json score = page.value(std::string(name), Json());
  return score.is_null() ? std::nullopt : std::optional(score.get<double>());
}

ScoreSheet decode(const Json& json) {
  ScoreSheet sheet;
  const Json better = json.value("better", Json::object());
  for (const Json& stored : json.at("per_page")) {
    ScoredPage page{stored.at("name")};
    for (const Measure& measure : kMeasures) page.image.*measure.score = decode_score(stored, measure.name);
    for (const auto& added : better.items()) {
      page.added.push_back({added.key(), added.value() == "higher", decode_score(stored, added.key())});
    }
    if (stored.contains("digit_fates")) page.digits = stored.at("digit_fates").get<std::string>();
    if (stored.contains("digits")) {
      const Json& counts = stored.at("digits");
      page.changes = {counts.at("right_before"), counts.at("altered"), counts.at("replaced")};
    }
    page.image.mark_pixels = stored.value("mark_pixels", 0);
    if (stored.contains("read")) page.reading = decode_reading(stored);
    if (stored.contains("floor")) page.floor = decode_reading(stored.at("floor"));
    sheet.push_back(page);
  }
  return sheet;
}

}  // namespace

ScoreTable tabulate(const Results& results) {
  std::vector<ScoreColumn> columns{{"input", &results.input}, {"restored", &results.restored}};
  if (!results.blank.empty()) columns.insert(columns.begin(), {"blank", &results.blank});
  return tabulate(columns);
}

void write_results(const std::filesystem::path& path, const Results& results) {
  Json test{{"input", encode(results.input)}, {"restored", encode(results.restored)}};
  if (!results.blank.empty()) test["blank"] = encode(results.blank);
  write_json_file(path, kFormat,
                  {{"model", results.model},
                   {"device", results.device},
                   {"parameters", results.parameters},
                   {"steps", results.steps},
                   {"epochs", results.epochs},
                   {"kept_epoch", results.kept_epoch},
                   {"train_seconds", results.train_seconds},
                   {"scoring", results.scoring},
                   {"test", test}});
}

Results read_results(const std::filesystem::path& path) {
  return read_json_file(path, kFormat, "delete it, and the test pages are scored again", [](const Json& json) {
    return Results{.model = json.at("model"),
                   .device = json.at("device"),
                   .parameters = json.at("parameters"),
                   .steps = json.at("steps"),
                   .epochs = json.at("epochs"),
                   .kept_epoch = json.at("kept_epoch"),
                   .train_seconds = json.at("train_seconds"),
                   .input = decode(json.at("test").at("input")),
                   .restored = decode(json.at("test").at("restored")),
                   .blank = json.at("test").contains("blank") ? decode(json.at("test").at("blank")) : ScoreSheet{},
                   .scoring = json.value("scoring", "")};
  });
}

std::string to_json_text(const ScoreSheet& sheet) { return to_text(encode(sheet)); }

ScoreSheet from_json_text(const std::string& text) { return decode(Json::parse(text)); }

bool is_key_of_scores(const std::string& key) {
  ScoredPage full{.name = "", .reading = Reading{}, .floor = Reading{}, .digits = "", .changes = DigitChanges{}};
  full.image.marks_kept = full.image.false_ink = 0;
  full.added.push_back({"psnr"});
  const Json json = encode(ScoreSheet{full});
  return json.contains(key) || json.at("per_page").at(0).contains(key);
}

}  // namespace inkmend
