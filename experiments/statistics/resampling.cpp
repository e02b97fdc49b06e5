#include "experiments/statistics/resampling.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <opencv2/core.hpp>

#include "experiments/statistics/quantile.h"

namespace inkmend {
namespace {

constexpr uint64_t kSeed = 0x9E3779B97F4A7C15;

std::optional<double> difference_in(const PairedPage& total) {
  const std::optional<double> ours = total.ours.value(), theirs = total.theirs.value();
  return ours && theirs ? std::optional(*ours - *theirs) : std::nullopt;
}

}  // namespace

std::vector<PairedPage> pair_pages(std::span<const PageShare> ours, std::span<const PageShare> theirs) {
  // What OCR reads on an empty page weighs nothing, and still counts.
  const auto counts = [](const PageShare& page) { return page.weight > 0 || page.amount != 0; };
  std::vector<PairedPage> pages;
  for (size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i) {
    if ((ours[i].weight > 0) == (theirs[i].weight > 0) && (counts(ours[i]) || counts(theirs[i]))) {
      pages.push_back({ours[i], theirs[i]});
    }
  }
  return pages;
}

std::optional<double> difference_of(std::span<const PairedPage> pages) {
  PairedPage total;
  for (const PairedPage& page : pages) total += page;
  return difference_in(total);
}

std::optional<Interval> bootstrap_interval(size_t pages, const PageStatistic& statistic) {
  std::vector<size_t> drawn(pages);
  std::iota(drawn.begin(), drawn.end(), 0);
  if (pages < 2 || !statistic(drawn)) return {};
  cv::RNG random(kSeed);
  std::vector<double> values;
  while (values.size() < kResamples) {
    for (size_t& page : drawn) page = random.next() * pages >> 32;
    if (const std::optional<double> value = statistic(drawn)) values.push_back(*value);
  }
  return Interval{interpolated_quantile(values, kSignificance / 2),
                  interpolated_quantile(values, 1 - kSignificance / 2)};
}

std::optional<Interval> bootstrap_interval(std::span<const PairedPage> pages) {
  return bootstrap_interval(pages.size(), [&](std::span<const size_t> drawn) {
    PairedPage total;
    for (const size_t page : drawn) total += pages[page];
    return difference_in(total);
  });
}

std::optional<Interval> bootstrap_interval(std::span<const PageShare> pages) {
  std::vector<PairedPage> against_zero = pair_pages(pages, pages);
  for (PairedPage& page : against_zero) page.theirs.amount = 0;
  return bootstrap_interval(against_zero);
}

double permutation_p(std::span<const PairedPage> pages) {
  const double seen = std::abs(difference_of(pages).value_or(0));
  std::vector<std::array<PairedPage, 2>> orders;
  for (const PairedPage& page : pages) orders.push_back({page, {page.theirs, page.ours}});
  const bool tries_all = std::exp2(pages.size()) <= kResamples;
  const int tries = tries_all ? 1 << pages.size() : kResamples + 1;
  cv::RNG random(kSeed);
  int as_far = 1;  // the pages as they are
  for (int attempt = 1; attempt < tries; ++attempt) {
    PairedPage total;
    for (size_t i = 0; i < pages.size(); ++i) total += orders[i][tries_all ? attempt >> i & 1 : random.next() >> 31];
    as_far += std::abs(difference_in(total).value_or(0)) >= seen * (1 - 1e-9) - 1e-13;  // rounding must not break ties
  }
  return static_cast<double>(as_far) / tries;
}

}  // namespace inkmend
