// A clean leaf of a pecha, Tibet's long loose-leaf book: lines of text inside a ruled frame, on textured paper.
#pragma once

#include <opencv2/core.hpp>
#include <string>

#include "data/manuscripts/manuscript.h"

namespace inkmend {

struct PechaLayout {
  cv::Size size;
  double font_size;  // pixels an em; each page strays a little from it
  double dpi;
};

// More UTF-8 than a page can hold.
size_t bytes_to_fill(const PechaLayout& layout);

// Fills in the clean pixels, dpi, text and parameters of a page that starts with `text`.
ManuscriptPage draw_pecha(const std::string& text, const std::string& font, const PechaLayout& layout, int channels,
                          cv::RNG& random);

}  // namespace inkmend
