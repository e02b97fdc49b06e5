#include "experiments/doubt/judgement.h"

#include "data/forms/synthesis/record.h"
#include "eval/text_scores.h"
#include "experiments/doubt/ranking.h"
#include "experiments/doubt/values_file.h"
#include "experiments/files/json_file.h"
#include "experiments/report/plot.h"
#include "experiments/statistics/resampling.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;
using Texts = std::map<std::string, std::string>;  // by the field's name; an absent one is empty

Texts texts_of_record(const fs::path& file) {
  const std::string json = read_text_file(file, size_t{64} << 20);
  Texts texts;
  try {
    for (const Entry& entry : parse_record(json).values) {
      texts[entry.writing.name] = entry.writing.strokes.empty() ? entry.writing.text : "X";
    }
  } catch (const std::runtime_error& error) {
    fail("{}: {}", file.string(), error.what());
  }
  return texts;
}

bool is_check(const JudgedValue& judged) { return judged.value.field.kind == FieldKind::kCheck; }
bool is_filled(const JudgedValue& judged) { return !is_check(judged) && !judged.truth.empty(); }
bool is_empty(const JudgedValue& judged) { return !is_check(judged) && judged.truth.empty(); }
bool is_number(const JudgedValue& judged) {
  return is_filled(judged) && judged.truth.find_first_not_of("0123456789.,:/- ") == std::string::npos;
}
bool is_close(const JudgedValue& judged) {
  return is_filled(judged) &&
         score_text(essence_of(judged.value.text), essence_of(judged.truth)).characters.total() <= 1;
}

struct Subset {
  const char* name;
  bool (*holds)(const JudgedValue&);
  bool is_read_by_ocr;
};

constexpr Subset kSubsets[] = {{"filled", is_filled, true},
                               {"numbers", is_number, true},
                               {"close", is_close, true},
                               {"empty", is_empty, false},
                               {"check_boxes", is_check, false}};

Ranking rank(const std::vector<JudgedValue>& values, const Subset& subset, double FieldValue::*confidence) {
  std::vector<FieldVerdict> verdicts;
  for (const JudgedValue& judged : values) {
    if (subset.holds(judged)) verdicts.push_back({judged.value.*confidence, judged.is_right(), judged.page});
  }
  return Ranking(verdicts);
}

// With its 95% interval, from pages drawn with replacement: the fields of one page are not independent.
template <class Statistic>
void add_estimate(Json& json, const std::string& name, int pages, const Statistic& statistic) {
  const std::optional<double> estimate = statistic({});
  if (!estimate) return;
  json[name] = *estimate;
  const std::optional<Interval> interval = bootstrap_interval(pages, [&](std::span<const size_t> drawn) {
    std::vector<int> times(pages);
    for (const size_t page : drawn) ++times[page];
    return statistic(times);
  });
  if (interval) json["intervals"][name] = {interval->low, interval->high};
}

Json scores_of(const std::vector<JudgedValue>& values, const Subset& subset) {
  int fields = 0, wrong = 0;
  double expected = 0;
  for (const JudgedValue& judged : values) {
    if (!subset.holds(judged)) continue;
    ++fields;
    wrong += judged.is_right() ? 0 : 1;
    expected += 1 - judged.value.confidence;
  }
  const Ranking ours = rank(values, subset, &FieldValue::confidence);
  Json json{{"fields", fields}, {"wrong", wrong}, {"expected_wrong", std::lround(expected)}};
  if (fields > 0) json["calibration_error"] = ours.calibration_error();
  const int pages = values.back().page + 1;
  add_estimate(json, "auroc", pages, [&](std::span<const int> times) { return ours.auroc(times); });
  if (!subset.is_read_by_ocr) return json;
  const Ranking theirs = rank(values, subset, &FieldValue::ocr_confidence);
  add_estimate(json, "ocr_auroc", pages, [&](std::span<const int> times) { return theirs.auroc(times); });
  add_estimate(json, "auroc_gain", pages, [&](std::span<const int> times) -> std::optional<double> {
    const std::optional<double> area = ours.auroc(times), baseline = theirs.auroc(times);
    return area && baseline ? std::optional(*area - *baseline) : std::nullopt;
  });
  return json;
}

std::string cell_of(const Json& scores, const std::string& name) {
  if (!scores.contains(name)) return "-";
  if (scores[name].is_number_integer()) return scores[name].dump();
  const auto range = scores.value(Json::json_pointer("/intervals/" + name), std::vector<double>());
  return fmt::format("{:.3f}{}", scores[name].get<double>(),
                     range.empty() ? "" : fmt::format(" [{:.3f}, {:.3f}]", range[0], range[1]));
}

}  // namespace

std::vector<JudgedValue> judge_values(const fs::path& values, const fs::path& truth) {
  const bool has_records = fs::is_directory(truth);
  if (!has_records && truth.extension() != ".json") {
    fail("{}: the truth must be the folder of records that synth --images writes, or a corrected copy of values.json",
         truth.string());
  }
  std::map<std::string, Texts> corrected;
  for (const PageValues& page : has_records ? std::vector<PageValues>() : read_values(truth)) {
    for (const FieldValue& value : page.values) corrected[page.name][value.field.name] = value.text;
  }
  std::vector<JudgedValue> judged;
  for (const PageValues& page : read_values(values)) {
    if (page.values.empty()) continue;
    if (!has_records && !corrected.contains(page.name))
      fail("{}: lacks the page {}; add it", truth.string(), page.name);
    Texts texts =
        has_records ? texts_of_record((truth / fs::path(page.name).filename()).concat(".json")) : corrected[page.name];
    const int number = judged.empty() ? 0 : judged.back().page + 1;
    for (const FieldValue& value : page.values) {
      const auto text = texts.extract(value.field.name);
      judged.push_back({value, text ? text.mapped() : "", number});
    }
    if (!texts.empty()) {
      fail("{}: gives {} the field \"{}\", which {} lacks; are they of one form?", truth.string(), page.name,
           texts.begin()->first, values.string());
    }
  }
  if (judged.empty()) fail("{}: holds no field; restore pages that have some", values.string());
  return judged;
}

ScoreTable tabulate(const std::vector<JudgedValue>& values) {
  ScoreTable table{{{""},
                    {"fields"},
                    {"wrong"},
                    {"expected_wrong"},
                    {"calibration_error"},
                    {"auroc"},
                    {"ocr_auroc"},
                    {"auroc_gain"}},
                   {"Intervals are of 95%, by resampling pages. close: filled, and at most one character off."}};
  for (const Subset& subset : kSubsets) {
    const Json scores = scores_of(values, subset);
    for (auto& row : table.rows) row.push_back(row[0].empty() ? subset.name : cell_of(scores, row[0]));
  }
  return table;
}

std::string to_json_text(const std::vector<JudgedValue>& values) {
  Json json{{"format", kConfidenceFormat}, {"format_version", kRunFormatVersion}, {"pages", values.back().page + 1}};
  for (const Subset& subset : kSubsets) json[subset.name] = scores_of(values, subset);
  json["weights"] = fit_weights(values);
  return to_text(json);
}

std::string plot_errors_caught(const std::vector<JudgedValue>& values) {
  const auto curve = [](const char* label, const Ranking& ranking) {
    Series series{label};
    for (int percent = 0; percent <= 100; ++percent) {
      series.points.push_back({1.0 * percent, 100 * ranking.errors_caught(percent / 100.0)});
    }
    return series;
  };
  std::vector<FieldVerdict> perfect;
  for (const JudgedValue& judged : values) {
    if (is_filled(judged)) perfect.push_back({judged.is_right() ? 1.0 : 0.0, judged.is_right(), judged.page});
  }
  return to_svg({.x = {.label = "filled fields reviewed, %", .low = 0, .high = 100},
                 .y = {.label = "errors caught, %", .low = 0, .high = 100},
                 .series = {curve("confidence", rank(values, kSubsets[0], &FieldValue::confidence)),
                            curve("Tesseract's own", rank(values, kSubsets[0], &FieldValue::ocr_confidence)),
                            curve("errors first", Ranking(perfect))}});
}

}  // namespace inkmend
