#include "bench/results_json.h"

#include <nlohmann/json.hpp>

#include "kernels/core/error.h"

namespace inkmend::bench {
namespace {
using Json = nlohmann::ordered_json;
constexpr const char* kFormat = "inkmend-bench";
constexpr int kFormatVersion = 1;

// Each calls visit(key, field), to write or to read.
void each_peak(auto& peaks, const auto& visit) {
  visit("bytes_per_second", peaks.bytes);
  visit("matrix_flops_per_second", peaks.matrix_flops);
  visit("vector_flops_per_second", peaks.vector_flops);
}

void each_field(auto& row, const auto& visit) {
  visit("name", row.name);
  visit("median_ms", row.timing.median);
  visit("min_ms", row.timing.min);
  visit("lower_quartile_ms", row.timing.lower_quartile);
  visit("upper_quartile_ms", row.timing.upper_quartile);
  visit("max_ms", row.timing.max);
  visit("samples", row.timing.samples);
  visit("operations", row.work.operations);
  visit("bytes", row.work.bytes);
  visit("flops", row.work.flops);
  visit("matrix_flops", row.work.matrix_flops);
  visit("checked_against", row.check.against);
  visit("error", row.check.error);
  visit("error_limit", row.check.limit);
  visit("extras", row.extras);
}

auto writer(Json& object) {
  return [&object](const char* key, const auto& field) { object[key] = field; };
}

auto reader(const Json& object) {
  return [&object](const char* key, auto& field) { object.at(key).get_to(field); };
}

Results decode(const Json& json) {
  Results results;
  reader(json)("device", results.device);
  reader(json)("environment", results.environment);
  reader(json)("cold", results.cold);
  each_peak(results.peaks, reader(json.at("peaks")));
  for (const Json& row : json.at("rows")) {
    each_field(results.rows.emplace_back(), reader(row));
    results.rows.back().timing.waited = row.value("waited", 0.0);  // which earlier files lack
  }
  for (const Json& failure : json.at("failures"))
    results.failures.push_back({failure.at("name"), failure.at("reason")});
  return results;
}

bool plausible(const Results& results) {
  bool good = true;
  each_peak(results.peaks, [&](const char*, double peak) { good = good && peak > 0; });
  for (const Row& row : results.rows)
    good = good && row.timing.median >= 0 && row.work.bytes >= 0 && row.work.flops >= 0;
  return good;
}

}  // namespace

std::string to_json(const Results& results) {
  Json json{{"format", kFormat},        {"format_version", kFormatVersion},
            {"device", results.device}, {"environment", results.environment},
            {"cold", results.cold},     {"peaks", Json::object()},
            {"rows", Json::array()},    {"failures", Json::array()}};
  each_peak(results.peaks, writer(json["peaks"]));
  for (const Row& row : results.rows) {
    Json object;
    each_field(row, writer(object));
    const Shares shares(row, results.peaks);
    object.update({{"waited", row.timing.waited},
                   {"spread", row.timing.spread()},
                   {"bandwidth_share", shares.bandwidth},
                   {"arithmetic_share", shares.arithmetic},
                   {"bound", shares.bound()}});
    json["rows"].push_back(object);
  }
  for (const Failure& failure : results.failures)
    json["failures"].push_back({{"name", failure.name}, {"reason", failure.reason}});
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Results results_from_json(const std::string& text, const std::string& file) {
  const Json json = Json::parse(text, nullptr, false);
  try {
    if (json.at("format") == kFormat) {
      const auto version = json.at("format_version").get<int64_t>();
      if (version > kFormatVersion)
        fail("{}: holds results in format {}, and this inkmend reads {}; upgrade inkmend", file, version,
             kFormatVersion);
      Results results = decode(json);
      if (plausible(results)) return results;
    }
  } catch (const Json::exception&) {  // the same message as for another format
  }
  fail("{}: cut short, damaged or not a benchmark's results; write it with inkmend bench --json", file);
}

}  // namespace inkmend::bench
