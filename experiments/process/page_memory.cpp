#include "experiments/process/page_memory.h"

#include <algorithm>
#include <opencv2/core/utility.hpp>

#include "kernels/cpu/require_memory.h"

namespace inkmend {
namespace {

// A little over the most that was measured: 42 bytes a pixel for an aged manuscript in colour, and 16 for scoring.
double bytes_for(double pixels, PageTask task) { return pixels * (task == PageTask::kMaking ? 48 : 18); }

}  // namespace

void require_memory_for_page(double pixels, PageTask task) {
  require_memory(
      bytes_for(pixels, task), fmt::format("a page of {:.0f} million pixels", pixels / 1e6),
      task == PageTask::kMaking ? "use smaller pages (data.dpi, or data.width and data.height)" : "split or shrink it");
}

void fit_threads_to_pages(const std::vector<double>& pixels, PageTask task) {
  if (pixels.empty()) return;
  const double largest = *std::max_element(pixels.begin(), pixels.end());
  require_memory_for_page(largest, task);
  const double fitting = static_cast<double>(available_memory()) / bytes_for(largest, task);
  if (fitting < cv::getNumThreads()) cv::setNumThreads(std::max(1, static_cast<int>(fitting)));
}

}  // namespace inkmend
