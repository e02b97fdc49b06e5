// What a run of the benchmarks found.
#pragma once
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kernels/core/backend.h"

namespace inkmend::bench {

// Milliseconds a run.
struct Timing {
  double min = 0, lower_quartile = 0, median = 0, upper_quartile = 0, max = 0;
  int samples = 0;
  double waited = 0;  // the share of the samples' time for which a thread had no core

  static Timing of(std::vector<double> samples);
  double spread() const { return median > 0 ? (upper_quartile - lower_quartile) / median : 0; }
};

// As the launches declare it. Matrix FLOPs are those of products and dense convolutions, and are among `flops`.
struct Work {
  int64_t operations = 0, bytes = 0, flops = 0, matrix_flops = 0;

  static Work of(const std::vector<Launch>& launches);
  void add(const Launch& launch);
};

struct Check {
  std::string against;
  double error = 0, limit = 0;
};

// Each in its unit a second.
struct Peaks {
  double bytes = 0, matrix_flops = 0, vector_flops = 0;
};

struct Row {
  std::string name;
  Work work;
  Timing timing{};
  Check check{};
  std::map<std::string, double> extras{};  // such as "peak_bytes"
};

// The least time that each peak allows, over the time taken.
struct Shares {
  double bandwidth = 0, arithmetic = 0;

  Shares(const Row& row, const Peaks& peaks);
  const char* bound() const { return bandwidth >= arithmetic ? "memory" : "arithmetic"; }
  double larger() const { return std::max(bandwidth, arithmetic); }
};

struct Failure {
  std::string name, reason;
};

struct Results {
  std::string device;  // with the precision
  std::map<std::string, std::string> environment{};
  bool cold = false;
  Peaks peaks{};
  std::vector<Row> rows{};
  std::vector<Failure> failures{};
};

}  // namespace inkmend::bench
