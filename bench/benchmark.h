// A benchmark has a name, and gives rows whose names start with it.
#pragma once
#include "bench/timer.h"

namespace inkmend::bench {

struct Options {
  std::vector<std::string> filters{};  // a benchmark runs if its name contains any of these, or there are none
  std::vector<Shape> shapes{};         // of kernels and ladders, in place of the case table's
  std::optional<int> batch{}, patch{};
  std::optional<double> seconds{};  // of sampling, for each row
  bool cold = false, profile = false;

  bool selects(const std::string& name) const;
  int unet_batch() const { return batch.value_or(8); }
  int restormer_batch(const Device& device) const { return batch.value_or(device.kind() == DeviceKind::Cuda ? 8 : 1); }
};

struct Benchmark {
  std::string name;
  // Checks, then times. Throws if the check fails.
  std::function<std::vector<Row>(const Timer&)> run;
  // The rows with their work alone, if a plan can give it.
  std::function<std::vector<Row>()> count{};
  // What it needs and the options do not give it.
  std::optional<std::string> obstacle{};
  bool lacks_gpu = false;
  // What its rows add to the name. A filter may name a single row.
  std::vector<std::string> endings{""};
};

using Benchmarks = std::vector<Benchmark>;

// Kernels, ladders and steps. They keep references to both arguments.
Benchmarks engine_benchmarks(Device& device, const Options& options);

// Those that the filters select and that can run. Throws, with the reason, if a filter is left with none.
Benchmarks select(const Benchmarks& all, const Options& options);

using ShowLine = std::function<void(const std::string&)>;

// What the filters select, with its counts, whether or not this device can run it.
void list_benchmarks(Benchmarks all, const Options& options, const ShowLine& show);

// Measures the peaks, then runs each benchmark, going on past one that fails. `show` gets the table, line by line.
Results run_benchmarks(Device& device, const Benchmarks& chosen, const Options& options, const ShowLine& show);

// Throws if a benchmark failed.
void require_no_failures(const Results& results);

// "256x32" as two positive numbers, if `form` is "WxH". Errors name the option.
std::vector<int> parse_sizes(const std::string& option, const std::string& text, const std::string& form);

// "8x256x256x32,1x7x5x8"
std::vector<Shape> parse_shapes(const std::string& text);

}  // namespace inkmend::bench
