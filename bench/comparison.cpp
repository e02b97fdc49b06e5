#include "bench/comparison.h"

#include <algorithm>
#include <cmath>

#include "bench/table.h"
#include "kernels/core/error.h"

namespace inkmend::bench {

namespace {

// What the median might have been with the device to itself: at worst, all the waiting fell on half of the samples.
double undisturbed(const Timing& timing, const Results& run, const Results& other) {
  const double speed =
      run.device == other.device ? std::min(1.0, run.peaks.vector_flops / other.peaks.vector_flops) : 1;
  return timing.median * speed * (1 - timing.waited) / (1 + timing.waited);
}

const char* verdict(const Timing& fast, const Timing& slow, const Results& fast_run, const Results& slow_run,
                    const char* change) {
  // Where a process's pages fall in a CPU's caches, and who shares those, differs from run to run.
  const double noise = slow_run.device.starts_with("cpu") ? 1.1 : 1.03;
  if (fast.upper_quartile >= slow.lower_quartile || slow.median <= noise * fast.median) return "same";
  return undisturbed(slow, slow_run, fast_run) > noise * fast.median ? change : "unclear";
}

}  // namespace

std::string compare(const Results& before, const Results& after) {
  std::map<std::string, Timing> unmatched;
  for (const Row& row : before.rows) unmatched[row.name] = row.timing;
  std::string text = fmt::format("Before: {}; {}\nAfter:  {}; {}\n{}\n", describe_run(before),
                                 describe_peaks(before.peaks), describe_run(after), describe_peaks(after.peaks),
                                 table_line({"before", "after", "speed-up", "verdict", "name"}));
  std::map<std::string, int> verdicts;
  double log_sum = 0;
  size_t shared = 0;
  for (const Row& row : after.rows) {
    const auto earlier = unmatched.extract(row.name);
    if (!earlier || earlier.mapped().median <= 0 || row.timing.median <= 0) continue;
    const double speed_up = earlier.mapped().median / row.timing.median;
    const char* word = speed_up > 1 ? verdict(row.timing, earlier.mapped(), after, before, "faster")
                                    : verdict(earlier.mapped(), row.timing, before, after, "slower");
    text += table_line({format_time(earlier.mapped().median), format_time(row.timing.median),
                        fmt::format("{:.2f}", speed_up), word, row.name}) +
            "\n";
    ++verdicts[word], ++shared;
    log_sum += std::log(speed_up);
  }
  if (shared == 0) fail("the two runs have no row of the same name; give both the same FILTER, --shape and --batch");
  for (const Failure& failure : after.failures) text += table_line(failure) + "\n";
  return text + fmt::format(
                    "{} faster, {} slower, {} the same, {} unclear; the geometric mean speed-up is {:.2f}. Not in "
                    "both: {} before, "
                    "{} after.\n",
                    verdicts["faster"], verdicts["slower"], verdicts["same"], verdicts["unclear"],
                    std::exp(log_sum / static_cast<double>(shared)), before.rows.size() - shared,
                    after.rows.size() - shared);
}

}  // namespace inkmend::bench
