// Keeps the network busy: other threads prepare the next pages and finish the previous ones.
#pragma once
#include <functional>

#include "experiments/restoration/restorer.h"

namespace inkmend {

struct PageJob {
  cv::Mat input;  // for the network
  double dpi = 0;
  std::function<cv::Mat(const cv::Mat& output)> finish{};  // makes the page of its output; empty if that is the page
};

struct Stages {
  const char* unit;          // for the progress bar
  bool in_parallel = false;  // whether several pages may start at once
  std::function<PageJob(size_t page)> start;
  std::function<void(size_t page, const Page& restored)> deliver;
  // Is told what a page has thrown, and the others go on. Without it, the error ends the work.
  std::function<void(size_t page, const std::string& error)> failed{};
  // If there is one, the network sees each page twice, and this gets the uncertainty map before `deliver` gets the
  // page.
  std::function<void(size_t page, const Page& map)> deliver_uncertainty{};
};

// Pages this far apart never start at once.
size_t pages_at_once(bool in_parallel);

// The network runs on the caller's thread, and the stages on any.
void restore_each(Restorer& restorer, size_t pages, const Stages& stages);

}  // namespace inkmend
