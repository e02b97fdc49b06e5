#pragma once

#include <cairo.h>

#include <memory>
#include <opencv2/core/mat.hpp>

namespace inkmend {

template <class T, auto kRelease>
using Owned = std::unique_ptr<T, std::integral_constant<decltype(kRelease), kRelease>>;

// Lets Cairo draw into an 8-bit image, which starts at 0 and is 255 where ink covers a pixel.
class Canvas {
 public:
  explicit Canvas(cv::Size size)
      : pixels_(cv::Mat::zeros(size.height, cairo_format_stride_for_width(CAIRO_FORMAT_A8, size.width), CV_8U)),
        surface_(
            cairo_image_surface_create_for_data(pixels_.data, CAIRO_FORMAT_A8, size.width, size.height, pixels_.cols)),
        pen_(cairo_create(surface_.get())) {}

  cairo_t* pen() const { return pen_.get(); }

  cv::Mat coverage() const {
    cairo_surface_flush(surface_.get());
    return pixels_.colRange(0, cairo_image_surface_get_width(surface_.get()));
  }

 private:
  cv::Mat pixels_;
  Owned<cairo_surface_t, cairo_surface_destroy> surface_;
  Owned<cairo_t, cairo_destroy> pen_;
};

}  // namespace inkmend
