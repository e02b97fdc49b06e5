// What other test pages of the same kind might have given. The draws are seeded, so equal pages give equal results.
#pragma once
#include <functional>

#include "eval/summary.h"
#include "experiments/statistics/intervals.h"

namespace inkmend {

inline constexpr int kResamples = 9999;

// One page under two methods.
struct PairedPage {
  PageShare ours, theirs;

  PairedPage& operator+=(const PairedPage& other) {
    ours += other.ours;
    theirs += other.theirs;
    return *this;
  }
};

// Leaves out the pages on which only one method has the measure, or neither.
std::vector<PairedPage> pair_pages(std::span<const PageShare> ours, std::span<const PageShare> theirs);

// Ours less theirs, each over all the pages together.
std::optional<double> difference_of(std::span<const PairedPage> pages);

// The percentile bootstrap interval of that difference, or of one method's value. It takes two pages or more.
std::optional<Interval> bootstrap_interval(std::span<const PairedPage> pages);
std::optional<Interval> bootstrap_interval(std::span<const PageShare> pages);
// That of any statistic of the pages whose numbers it is given. Draws for which it is empty are made again.
using PageStatistic = std::function<std::optional<double>(std::span<const size_t> drawn)>;
std::optional<Interval> bootstrap_interval(size_t pages, const PageStatistic& statistic);

// How often the difference is as far from 0 when the methods change places on random pages. Unlike a bootstrap's, this
// p-value holds for any number of pages. Up to 13, every exchange is tried.
double permutation_p(std::span<const PairedPage> pages);

}  // namespace inkmend
