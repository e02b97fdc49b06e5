// report.html of one run.
#pragma once
#include "data/pairs.h"
#include "experiments/scoring/results.h"
#include "experiments/training/history.h"
#include "experiments/training/run_record.h"

namespace inkmend {

struct RunReport {
  std::string name;
  const Config& config;
  const RunRecord& record;
  const History& history;
  const Results& results;
  std::span<const PagePair> test_pages;
  std::span<const cv::Mat> restored_pages;
};

std::string to_html(const RunReport& report);

// The hardware and every version, on one line.
std::string describe(const Environment& used);

}  // namespace inkmend
