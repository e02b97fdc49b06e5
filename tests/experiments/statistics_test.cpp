// The expected values are those of SciPy 1.17 and statsmodels 0.15.
#include <doctest/doctest.h>

#include <array>

#include "experiments/statistics/resampling.h"

namespace inkmend {
namespace {

doctest::Approx exactly(double value) { return doctest::Approx(value).epsilon(1e-10).scale(0); }

// Errors of two methods on pages of unequal length.
std::vector<PairedPage> read_pages(int count) {
  std::vector<PairedPage> pages;
  for (int i = 0; i < count; ++i) {
    const double length = 50 + i * 37 % 90;
    pages.push_back({{1.0 + i * 7 % 11, length}, {1.0 + i * 5 % 13, length}});
  }
  return pages;
}

TEST_CASE("statistics: the paired t test is scipy.stats.ttest_rel's") {
  constexpr std::array kDifferences{24.31 - 23.80, 24.52 - 23.71, 24.18 - 23.92, 24.44 - 23.66, 24.37 - 23.75};
  struct Known {
    size_t seeds;
    double deviation, p, low, high;
  };
  for (const Known& known : {Known{2, 0.21213203435596, 0.14226962294763, -1.2459307104262, 2.5659307104262},
                             Known{3, 0.27537852736431, 0.080306641048096, -0.15741151816528, 1.2107448514986},
                             Known{5, 0.22389729788454, 0.0039978008603338, 0.31799478592166, 0.87400521407834}}) {
    const Sample sample = sample_of(std::span(kDifferences).first(known.seeds));
    const TTest test = t_test(sample).value();
    CHECK(sample.deviation.value() == exactly(known.deviation));
    CHECK(test.p == exactly(known.p));
    CHECK(test.interval.low == exactly(known.low));
    CHECK(test.interval.high == exactly(known.high));
  }
}

TEST_CASE("statistics: no values, one, or equal ones give no test, even if their mean is rounded") {
  for (const std::vector<double>& values : {std::vector<double>{}, {3}, {0, 0}, {0.1, 0.1, 0.1}}) {
    CHECK_FALSE(t_test(sample_of(values)));
  }
}

TEST_CASE("statistics: Holm's correction is that of statsmodels' multipletests") {
  const std::vector<double> adjusted = holm_adjusted(std::array{0.04, 0.001, 0.03, 0.6, 0.012, 0.012, 0.7});
  constexpr std::array kExpected{0.12, 0.007, 0.12, 1.0, 0.072, 0.072, 1.0};
  for (size_t i = 0; i < kExpected.size(); ++i) CHECK(adjusted.at(i) == exactly(kExpected[i]));
}

// SciPy drew 200,000 times. The margins are four standard errors of our 9999 draws.
TEST_CASE("statistics: the intervals over pages are scipy.stats.bootstrap's, paired and by percentiles") {
  const std::vector<PairedPage> pages = read_pages(40);
  CHECK(difference_of(pages).value() == exactly(-0.008488063660477453));
  const Interval paired = bootstrap_interval(pages).value();
  CHECK(std::abs(paired.low + 0.023870) < 0.0008);
  CHECK(std::abs(paired.high - 0.006600) < 0.0008);
  CHECK(bootstrap_interval(pages)->low == paired.low);

  std::vector<PageShare> ours;
  for (const PairedPage& page : pages) ours.push_back(page.ours);
  const Interval alone = bootstrap_interval(ours).value();
  CHECK(std::abs(alone.low - 0.053744) < 0.0006);
  CHECK(std::abs(alone.high - 0.075414) < 0.0006);
  CHECK_FALSE(bootstrap_interval(read_pages(1)));
}

TEST_CASE("statistics: the test over pages is scipy.stats.permutation_test's, so a few pages decide nothing") {
  CHECK(permutation_p(read_pages(10)) == 0.8203125);
  CHECK(std::abs(permutation_p(read_pages(40)) - 0.2949) < 0.018);
  const PairedPage won{{30, 1}, {20, 1}};
  CHECK(permutation_p(std::vector(5, won)) == 2.0 / 32);
  CHECK(permutation_p(std::vector(40, won)) == 1.0 / (kResamples + 1));
  CHECK(permutation_p(std::vector(40, PairedPage{{0.1, 1}, {0.1, 1}})) == 1);
}

TEST_CASE("statistics: pages pair where both methods have the measure, and errors on an empty page count") {
  const std::vector<PageShare> ours{{30, 1}, {}, {2, 0}, {}}, theirs{{20, 1}, {50, 1}, {0, 0}, {}};
  const std::vector<PairedPage> pages = pair_pages(ours, theirs);
  CHECK(pages.size() == 2);
  CHECK(difference_of(pages) == 12);
}

}  // namespace
}  // namespace inkmend
