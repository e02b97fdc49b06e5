#pragma once

#include <fmt/core.h>

#include <stdexcept>

#include "data/forms/form.h"

namespace inkmend {

inline void require_at_most(size_t count, size_t limit, std::string_view things) {
  if (count <= limit) return;
  throw std::runtime_error(fmt::format("it has more than the {} {} that a form may have; split it", limit, things));
}

// Adds up a form's pixels, before any is allocated.
class PixelBudget {
 public:
  void add_page(cv::Size2d size) {
    pixels_ += size.area();
    if (size.area() <= kMaxFormPagePixels && pixels_ <= kMaxFormPixels) return;
    throw std::runtime_error(fmt::format(
        "with a page of {:.0f}x{:.0f} it is over the limit of {} million pixels a page or {} million a form; "
        "lower the dpi, or save only the pages that are filled in, at their real size",
        size.width, size.height, kMaxFormPagePixels / 1'000'000, kMaxFormPixels / 1'000'000));
  }

 private:
  double pixels_ = 0;
};

}  // namespace inkmend
