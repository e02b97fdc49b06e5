#include "bench/table.h"

#include <fmt/core.h>

namespace inkmend::bench {
namespace {

std::string remark_on(const Row& row) {
  const auto extra = [&](const char* key) { return row.extras.contains(key) ? row.extras.at(key) : 0; };
  if (extra("of_step") > 0) return fmt::format("  ({:.1f}% of the step)", 100 * extra("of_step"));
  if (extra("speedup") > 0) return fmt::format("  ({:.2f} times one rank's throughput)", extra("speedup"));
  if (extra("peak_bytes") == 0) return "";
  return fmt::format("  ({:.2f} GB held{})", extra("peak_bytes") / 1e9, extra("recomputed") > 0 ? ", recomputed" : "");
}

}  // namespace

std::string format_figure(double value) {
  if (value == 0) return "-";
  return value < 0.01 ? fmt::format("{:.1e}", value)
                      : fmt::format("{:.{}f}", value,
                                    value < 1     ? 3
                                    : value < 10  ? 2
                                    : value < 100 ? 1
                                                  : 0);
}

std::string format_time(double ms) {
  return ms < 1      ? format_figure(1000 * ms) + " µs"
         : ms < 1000 ? format_figure(ms) + " ms"
                     : format_figure(ms / 1000) + " s";
}

Cells column_titles() {
  return {"median", "spread", "ops", "MB", "GFLOP", "GB/s", "GFLOP/s", "of peak", "bound", "name"};
}

Cells cells_of(const Row& row, const Peaks& peaks) {
  const auto bytes = static_cast<double>(row.work.bytes), flops = static_cast<double>(row.work.flops);
  const double ms = row.timing.median;
  const auto timed = [&](const std::string& cell) { return row.timing.samples > 0 ? cell : "-"; };
  const Shares shares(row, peaks);
  return {timed(format_time(ms)),
          timed(fmt::format("{:.1f}%", 100 * row.timing.spread())),
          std::to_string(row.work.operations),
          format_figure(bytes / 1e6),
          format_figure(flops / 1e9),
          timed(format_figure(bytes / ms / 1e6)),
          timed(format_figure(flops / ms / 1e6)),
          timed(fmt::format("{:.0f}%", 100 * shares.larger())),
          timed(shares.bound()),
          row.name + remark_on(row)};
}

std::string describe_run(const Results& results) {
  return results.device + (results.cold ? ", cold cache" : ", warm cache");
}

std::string describe_peaks(const Peaks& peaks) {
  return fmt::format("{} GB/s from memory, {} GFLOP/s in matrix products, {} GFLOP/s in float32 vectors",
                     format_figure(peaks.bytes / 1e9), format_figure(peaks.matrix_flops / 1e9),
                     format_figure(peaks.vector_flops / 1e9));
}

std::string table_line(const Cells& cells) {
  std::string line;
  for (size_t i = 0; i + 1 < cells.size(); ++i)
    line += fmt::format("{:>{}} ", cells[i], i + 2 == cells.size() ? 10 : 8);
  return line + " " + cells.back();
}

std::string table_head(const Results& results) {
  return fmt::format("{}\nPeaks: {}\n{}", describe_run(results), describe_peaks(results.peaks),
                     table_line(column_titles()));
}

std::string table_line(const Row& row, const Peaks& peaks) { return table_line(cells_of(row, peaks)); }

std::string table_line(const Failure& failure) { return fmt::format("  FAILED {}: {}", failure.name, failure.reason); }

std::string table_of(const Results& results) {
  std::string text = table_head(results);
  for (const Row& row : results.rows) text += "\n" + table_line(row, results.peaks);
  for (const Failure& failure : results.failures) text += "\n" + table_line(failure);
  return text;
}

}  // namespace inkmend::bench
