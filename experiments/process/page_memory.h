// The memory that work on one page takes while it lasts.
#pragma once
#include <vector>

namespace inkmend {

enum class PageTask { kMaking, kReading };  // reading includes restoring, aligning and scoring

// The memory that is free before the work starts. Later, a page's fate would hang on how far its neighbours are.
class PageMemory {
 public:
  explicit PageMemory(PageTask task);

  // How many pages of so many pixels it holds the work on. Throws if not one.
  double require_room(double pixels) const;

 private:
  PageTask task_;
  double free_bytes_;
};

// Requires room for the largest of some pages, and has no more of them worked on at once than there is room for.
// Call it while no other thread uses OpenCV.
void fit_threads_to_pages(const std::vector<double>& pixels, PageTask task);

}  // namespace inkmend
