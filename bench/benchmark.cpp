#include "bench/benchmark.h"

#include <algorithm>
#include <charconv>
#include <sstream>

#include "bench/kernels.h"
#include "bench/nvtx.h"
#include "bench/peaks.h"
#include "bench/steps.h"
#include "bench/table.h"
#include "kernels/core/error.h"

namespace inkmend::bench {
namespace {

bool contains(const std::string& name, const std::string& filter) { return name.find(filter) != std::string::npos; }

std::string count_line(const Cells& cells) { return table_line({cells[2], cells[3], cells[4], cells.back()}); }

bool can_run(const Benchmark& benchmark) { return !benchmark.obstacle && !benchmark.lacks_gpu; }

bool answers_to(const Benchmark& benchmark, const std::string& filter) {
  return std::any_of(benchmark.endings.begin(), benchmark.endings.end(),
                     [&](const std::string& ending) { return contains(benchmark.name + ending, filter); });
}

void require_match(const Benchmarks& all, const std::string& filter) {
  const Benchmark* blocked = nullptr;
  for (const Benchmark& benchmark : all) {
    if (!answers_to(benchmark, filter)) continue;
    if (can_run(benchmark)) return;
    if (!blocked) blocked = &benchmark;
  }
  if (blocked)
    fail("{} needs {}", blocked->name, blocked->obstacle.value_or("a GPU; --list counts its bytes without one"));
  if (!kWithCuda && contains(filter, "ladder")) fail("the ladders are CUDA, and this inkmend was built without it");
  fail("no benchmark's name contains \"{}\"; --list shows the names", filter);
}

}  // namespace

bool Options::selects(const std::string& name) const {
  return filters.empty() || std::any_of(filters.begin(), filters.end(), std::bind_front(contains, name));
}

Benchmarks engine_benchmarks(Device& device, const Options& options) {
  constexpr int kMostImages = 16384, kMostSide = 8192;
  const auto require_within = [](const char* option, std::optional<int> value, int most) {
    if (value && (*value < 1 || *value > most)) fail("{} is {}, but must be from 1 to {}", option, *value, most);
  };
  require_within("--batch", options.batch, kMostImages);
  require_within("--patch", options.patch, kMostSide);
  for (const Shape& shape : options.shapes) require_within("N of --shape", shape.n, kMostImages);
  Benchmarks all;
  add_kernels(all, device, options);
  add_steps(all, device, options);
  return all;
}

Benchmarks select(const Benchmarks& all, const Options& options) {
  for (const std::string& filter : options.filters) require_match(all, filter);
  if (options.filters.empty()) require_match(all, "");
  Benchmarks chosen;
  for (const Benchmark& benchmark : all) {
    const bool repeated =
        std::any_of(chosen.begin(), chosen.end(), [&](const Benchmark& b) { return b.name == benchmark.name; });
    const bool named = options.filters.empty() || std::any_of(options.filters.begin(), options.filters.end(),
                                                              std::bind_front(answers_to, std::cref(benchmark)));
    if (named && can_run(benchmark) && !repeated) chosen.push_back(benchmark);
  }
  return chosen;
}

void list_benchmarks(Benchmarks all, const Options& options, const ShowLine& show) {
  for (Benchmark& benchmark : all) benchmark.lacks_gpu = false;
  const Benchmarks chosen = select(all, options);
  show(count_line(column_titles()));
  for (const Benchmark& benchmark : chosen) {
    if (!benchmark.count) show(table_line({"", "", "", benchmark.name}));
    for (const Row& row : benchmark.count ? benchmark.count() : std::vector<Row>{}) show(count_line(cells_of(row, {})));
  }
}

Results run_benchmarks(Device& device, const Benchmarks& chosen, const Options& options, const ShowLine& show) {
  Results results{.device = device.description(), .cold = options.cold, .peaks = measure_peaks(device)};
  for (const auto& [library, version] : engine_libraries()) results.environment[library] = version;
  show(table_head(results));
  const Timer timer(device, options.cold);
  for (const Benchmark& benchmark : chosen) {
    try {
      const NvtxRange range(benchmark.name);
      for (const Row& row : benchmark.run(timer)) show(table_line(results.rows.emplace_back(row), results.peaks));
    } catch (const std::exception& error) {
      results.failures.push_back({benchmark.name, error.what()});
      show(table_line(results.failures.back()));
    }
  }
  return results;
}

void require_no_failures(const Results& results) {
  if (results.failures.empty()) return;
  const size_t others = results.failures.size() - 1;
  fail("{}: {}{}", results.failures[0].name, results.failures[0].reason,
       others > 0 ? fmt::format("; {} more failed", others) : "");
}

std::vector<int> parse_sizes(const std::string& option, const std::string& text, const std::string& form) {
  std::vector<int> sizes;
  std::istringstream parts(text + "x");
  for (std::string part; std::getline(parts, part, 'x');) {
    int size = 0;
    const char* end = part.data() + part.size();
    sizes.push_back(std::from_chars(part.data(), end, size).ptr == end ? size : 0);
  }
  if (std::ssize(sizes) != std::count(form.begin(), form.end(), 'x') + 1 ||
      *std::min_element(sizes.begin(), sizes.end()) < 1) {
    fail("{} is \"{}\", but must be {}, in positive whole numbers", option, text, form);
  }
  return sizes;
}

std::vector<Shape> parse_shapes(const std::string& text) {
  std::vector<Shape> shapes;
  std::istringstream list(text);
  for (std::string item; std::getline(list >> std::ws, item, ',');) {
    const std::vector<int> sizes = parse_sizes("--shape", item, "NxHxWxC");
    shapes.push_back({sizes[0], sizes[1], sizes[2], sizes[3]});
  }
  return shapes;
}

}  // namespace inkmend::bench
