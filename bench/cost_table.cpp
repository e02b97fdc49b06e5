#include "bench/cost_table.h"

#include <algorithm>

#include "bench/table.h"
#include "experiments/files/json_file.h"
#include "experiments/process/environment.h"
#include "experiments/process/progress.h"
#include "experiments/report/text.h"
#include "experiments/scoring/score_table.h"

namespace inkmend::bench {
namespace {

constexpr int kFormatVersion = 1;

CostRow measure_row(const std::string& name, const Config& config, Device* device, const CostOptions& options) {
  CostRow row{name, config.model.name, config.trainer.batch, config.trainer.patch, config.schedule.steps_per_epoch};
  const auto attempt = [&](const char* part, const std::function<void()>& work) {
    try {
      work();
    } catch (const std::exception& error) {
      row.failures.push_back(fmt::format("{}: {}", part, error.what()));
    }
  };
  attempt("counting", [&] { row.size = size_of(config); });
  if (!device || !row.size) return row;
  say(fmt::format("Timing {}.", name));
  attempt("training", [&] { time_training(config, *device, options.seconds, row.pace); });
  attempt("restoring", [&] {
    time_restoring(config, options.page ? *options.page : page_size_of(config), *device, options.seconds, row.pace);
  });
  return row;
}

std::string time_or_dash(double seconds) {
  return seconds == 0 ? "-" : seconds < 120 ? format_time(1000 * seconds) : format_duration(seconds);
}

Cells counted_cells(const CostRow& row) {
  if (!row.size || row.size->parameters == 0) return {printable(row.name), row.size ? "0" : "-", "-", "-", "-"};
  return {printable(row.name), std::to_string(row.size->parameters), fmt::format("{0}x{0}", row.patch),
          format_figure(row.size->patch_flops / 1e9), format_figure(row.size->pixel_flops / 1e3)};
}

Cells timed_cells(const CostRow& row) {
  const Pace& pace = row.pace;
  const bool trains = pace.step_seconds > 0;
  return {trains ? std::to_string(row.batch) : "-",
          format_figure(static_cast<double>(pace.peak_bytes) / 1e9) + (pace.recomputes ? " r" : ""),
          time_or_dash(pace.step_seconds),
          time_or_dash(pace.step_seconds * row.steps_per_epoch),
          pace.page.empty() ? "-" : fmt::format("{}x{}", pace.page.width, pace.page.height),
          time_or_dash(pace.page_seconds),
          pace.page.empty()                ? "-"
          : pace.tiles_timed == pace.tiles ? "whole"
                                           : fmt::format("{} of {} tiles", pace.tiles_timed, pace.tiles)};
}

Json json_of(const CostRow& row) {
  Json json{{"config", row.name},
            {"model", row.model},
            {"batch", row.batch},
            {"patch", row.patch},
            {"steps_per_epoch", row.steps_per_epoch}};
  if (row.size) {
    json.update({{"parameters", row.size->parameters},
                 {"patch_flops", row.size->patch_flops},
                 {"pixel_flops", row.size->pixel_flops}});
  }
  const Pace& pace = row.pace;
  if (pace.step_seconds > 0) {
    json.update({{"peak_bytes", pace.peak_bytes},
                 {"recomputed", pace.recomputes},
                 {"step_seconds", pace.step_seconds},
                 {"epoch_seconds", pace.step_seconds * row.steps_per_epoch}});
  }
  if (!pace.page.empty()) {
    json.update({{"page_width", pace.page.width},
                 {"page_height", pace.page.height},
                 {"page_seconds", pace.page_seconds},
                 {"tiles", pace.tiles},
                 {"tiles_timed", pace.tiles_timed}});
  }
  json["failures"] = row.failures;
  return json;
}

}  // namespace

CostTable measure_costs(std::span<const std::string> arguments, Device* device, const CostOptions& options) {
  std::vector<std::string> files, overrides;
  for (const std::string& argument : arguments) {
    std::error_code no_file;
    const bool is_override = argument.find('=') != argument.npos && !std::filesystem::exists(argument, no_file);
    (is_override ? overrides : files).push_back(argument);
  }
  if (files.empty()) fail("--cost needs a config, as in: inkmend bench --cost configs/papers/form-hybrid.yaml");
  std::vector<Config> configs;
  configs.reserve(files.size());
  for (const std::string& file : files) configs.push_back(load_config(file, overrides));
  CostTable table{device ? device->description() : ""};
  for (size_t i = 0; i < files.size(); ++i) table.rows.push_back(measure_row(files[i], configs[i], device, options));
  return table;
}

std::string to_plain_text(const CostTable& table) {
  ScoreTable text{{{"config", "parameters", "patch", "GFLOP", "kFLOP/pixel"}},
                  {"", "GFLOP    of restoring one patch, with a multiply-add as two"}};
  for (const CostRow& row : table.rows) text.rows.push_back(counted_cells(row));
  if (!table.device.empty()) {
    const auto append = [](Cells& cells, const Cells& more) { cells.insert(cells.end(), more.begin(), more.end()); };
    append(text.rows[0], {"batch", "peak GB", "step", "epoch", "page", "latency", "timed on"});
    for (size_t i = 0; i < table.rows.size(); ++i) append(text.rows[i + 1], timed_cells(table.rows[i]));
    text.notes.insert(text.notes.end(),
                      {"peak GB  of training: weights, gradients, moments and activations; r: recomputed to fit",
                       "epoch    a step times train.steps_per_epoch, without validation",
                       "latency  from a page's pixels to restored pixels, without files or alignment; scaled up if "
                       "timed on some tiles",
                       fmt::format("Timed on {}; {}.", table.device, describe_machine())});
  }
  return to_plain_text(text);
}

std::string to_json_text(const CostTable& table) {
  Json rows = Json::array();
  for (const CostRow& row : table.rows) rows.push_back(json_of(row));
  return to_text({{"format", "inkmend-cost"},
                  {"format_version", kFormatVersion},
                  {"inkmend", inkmend_version()},
                  {"machine", describe_machine()},
                  {"device", table.device.empty() ? Json() : Json(table.device)},
                  {"rows", rows}});
}

void require_no_failures(const CostTable& table) {
  std::string lines;
  for (const CostRow& row : table.rows) {
    for (const std::string& failure : row.failures) lines += fmt::format("\n  {}: {}", row.name, failure);
  }
  if (!lines.empty()) fail("some costs are missing:{}", lines);
}

}  // namespace inkmend::bench
