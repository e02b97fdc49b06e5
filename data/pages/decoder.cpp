#include "data/pages/decoder.h"

#include <fmt/core.h>

#include <stdexcept>

namespace inkmend {

void require_within_pixel_limit(double width, double height) {
  if (width * height <= kMaxPagePixels) return;
  throw std::runtime_error(fmt::format("{:.0f}x{:.0f} pixels is over the limit of {} million; split or shrink the page",
                                       width, height, kMaxPagePixels / 1'000'000));
}

void fail_as_damaged(std::string_view detail) {
  throw std::runtime_error(fmt::format("it is cut short or damaged ({}); copy or scan it again", detail));
}

}  // namespace inkmend
