#include "experiments/checks/dataset_checks.h"
#include "experiments/files/json_file.h"

namespace inkmend {
namespace {

constexpr int kFormatVersion = 1;

template <class Values>
Json by_split(const Values& values) {
  Json json;
  for (const Split split : kSplits) json[std::string(split_name(split))] = values[static_cast<size_t>(split)];
  return json;
}

Json by_statistic(const double* values) {
  Json json;
  for (size_t i = 0; i < kPageStatistics.size(); ++i) json[kPageStatistics[i]] = values[i];
  return json;
}

Json json_of(const ParameterSpread& spread) {
  return {{"name", spread.name},
          {"low", spread.bins.low},
          {"high", spread.bins.high},
          {"having", by_split(spread.having)},
          {"histogram", by_split(spread.tallies)}};
}

Json json_of(const SplitTest& test) {
  return {{"parameter", test.parameter},
          {"split", split_name(test.other)},
          {"of", test.of_values ? "values" : "frequency"},
          {"kl", test.kl},
          {"energy_distance", test.energy.distance},
          {"p", test.energy.p_value},
          {"adjusted_p", test.adjusted_p},
          {"flagged", test.flagged()}};
}

Json json_of(const Quartiles& quartiles) {
  return {{"median", quartiles.median}, {"lower_quartile", quartiles.lower}, {"upper_quartile", quartiles.upper}};
}

Json json_of(const AlignmentChecks& checks) {
  Json json{{"split", checks.split}, {"documents", checks.documents}, {"aligned", checks.aligned}};
  if (checks.aligned == 0) return json;
  json.update({{"matches", json_of(checks.matches)},
               {"inliers", json_of(checks.inliers)},
               {"inlier_ratio", json_of(checks.inlier_ratio)}});
  return json;
}

Json json_of(const RealScan& scan) {
  if (!scan.refusal.empty()) return {{"name", scan.name}, {"refusal", scan.refusal}};
  return {{"name", scan.name},
          {"inside", scan.placed.inside},
          {"squared_distance", scan.placed.squared_distance},
          {"cause", scan.placed.inside ? Json() : Json(kPageStatistics[scan.cause])},
          {"beyond_the_set", scan.unmatched},
          {"scores", scan.placed.scores},
          {"statistics", by_statistic(scan.statistics.val)},
          {"standardised", by_statistic(scan.placed.standardised.data())}};
}

template <class Item>
Json list_of(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(json_of(item));
  return list;
}

Json json_of(const RealCoverage& coverage) {
  Json explained = Json::array();
  for (int i = 0; i < kComponents; ++i) explained.push_back(coverage.region.explained(i));
  return {{"compared", coverage.compared},
          {"inside", coverage.inside},
          {"lower_bound", coverage.lower_bound},
          {"made_up", coverage.made_up.size()},
          {"made_up_inside", coverage.made_up_inside},
          {"made_up_least", by_statistic(coverage.least.val)},
          {"made_up_most", by_statistic(coverage.most.val)},
          {"limit", coverage.region.limit()},
          {"shrinkage", coverage.region.shrinkage()},
          {"explained", explained},
          {"scans", list_of(coverage.scans)}};
}

}  // namespace

std::string to_json_text(const DatasetChecks& checks) {
  return to_text({{"format", kChecksFormat},
                  {"format_version", kFormatVersion},
                  {"set", checks.set},
                  {"documents", by_split(checks.splits.sizes)},
                  {"parameters", list_of(checks.splits.spreads)},
                  {"tests", list_of(checks.splits.tests)},
                  {"alignment", list_of(checks.alignment)},
                  {"coverage", checks.coverage ? json_of(*checks.coverage) : Json()}});
}

bool adds_coverage(const std::string& json_text, const DatasetChecks& checks) {
  Json earlier = Json::parse(json_text, nullptr, false), now = Json::parse(to_json_text(checks));
  const Json::json_pointer compared("/coverage/compared");
  if (!earlier.contains(compared) || earlier[compared] == 0) return false;
  for (const char* key : {"set", "coverage"}) earlier[key] = now[key];
  return earlier == now;
}

}  // namespace inkmend
