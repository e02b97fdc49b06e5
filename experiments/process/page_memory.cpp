#include "experiments/process/page_memory.h"

#include <algorithm>
#include <opencv2/core/utility.hpp>

#include "kernels/cpu/require_memory.h"

namespace inkmend {

PageMemory::PageMemory(PageTask task) : task_(task), free_bytes_(static_cast<double>(available_memory())) {}

double PageMemory::require_room(double pixels) const {
  const bool is_made = task_ == PageTask::kMaking;
  // A little over the most that was measured: 42 bytes a pixel for an aged manuscript in colour, and 16 for scoring.
  const double bytes = pixels * (is_made ? 48 : 18);
  require_memory_within(free_bytes_, bytes, fmt::format("a page of {:.0f} million pixels", pixels / 1e6),
                        is_made ? "use smaller pages (data.dpi, or data.width and data.height)" : "split or shrink it");
  return free_bytes_ / bytes;
}

void fit_threads_to_pages(const std::vector<double>& pixels, PageTask task) {
  if (pixels.empty()) return;
  const double fitting = PageMemory(task).require_room(*std::max_element(pixels.begin(), pixels.end()));
  if (fitting < cv::getNumThreads()) cv::setNumThreads(static_cast<int>(fitting));
}

}  // namespace inkmend
