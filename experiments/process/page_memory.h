// The memory that work on one page takes while it lasts.
#pragma once
#include <vector>

namespace inkmend {

enum class PageTask { kMaking, kReading };  // reading includes restoring, aligning and scoring

// Throws if the free memory does not hold the work on a page of so many pixels.
void require_memory_for_page(double pixels, PageTask task);

// The same for the largest of some pages, and has no more of them worked on at once than it holds.
// Call it while no other thread uses OpenCV.
void fit_threads_to_pages(const std::vector<double>& pixels, PageTask task);

}  // namespace inkmend
