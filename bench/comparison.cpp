#include "bench/comparison.h"

#include <cmath>

#include "bench/table.h"
#include "kernels/core/error.h"

namespace inkmend::bench {

const char* verdict(const Timing& before, const Timing& after) {
  const auto beats = [](const Timing& a, const Timing& b) {
    return a.upper_quartile < b.lower_quartile && 1.03 * a.median < b.median;
  };
  return beats(after, before) ? "faster" : beats(before, after) ? "slower" : "same";
}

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
    const char* word = verdict(earlier.mapped(), row.timing);
    text += table_line({format_time(earlier.mapped().median), format_time(row.timing.median),
                        fmt::format("{:.2f}", speed_up), word, row.name}) +
            "\n";
    ++verdicts[word], ++shared;
    log_sum += std::log(speed_up);
  }
  if (shared == 0) fail("the two runs have no row of the same name; give both the same FILTER, --shape and --batch");
  for (const Failure& failure : after.failures) text += table_line(failure) + "\n";
  return text + fmt::format(
                    "{} faster, {} slower, {} the same; the geometric mean speed-up is {:.2f}. Not in both: {} before, "
                    "{} after.\n",
                    verdicts["faster"], verdicts["slower"], verdicts["same"],
                    std::exp(log_sum / static_cast<double>(shared)), before.rows.size() - shared,
                    after.rows.size() - shared);
}

}  // namespace inkmend::bench
