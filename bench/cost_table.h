// What the methods of several configs cost, a row each.
#pragma once
#include "experiments/cost.h"

namespace inkmend::bench {

struct CostOptions {
  std::optional<cv::Size> page{};  // in place of each config's own
  double seconds = 3;              // for the steps of a config, and again for its page
};

struct CostRow {
  std::string name, model;
  int batch, patch, steps_per_epoch;
  std::optional<Size> size{};
  Pace pace{};                          // what was not timed is 0
  std::vector<std::string> failures{};  // a part that fails leaves the others standing
};

struct CostTable {
  std::string device;  // empty if nothing was timed
  std::vector<CostRow> rows{};
};

// `arguments` are config files, and any KEY=VALUE, which applies to all. Every file is read before one is timed.
// Without a device, it only counts.
CostTable measure_costs(std::span<const std::string> arguments, Device* device, const CostOptions& options);

std::string to_plain_text(const CostTable& table);
std::string to_json_text(const CostTable& table);
void require_no_failures(const CostTable& table);

}  // namespace inkmend::bench
