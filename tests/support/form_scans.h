// Drawn forms, and scans of any form whose true geometry is known.
#pragma once

#include <opencv2/core.hpp>

#include "data/alignment/aligner.h"
#include "data/forms/synthesis/chain.h"

namespace inkmend {

// A Letter page at 200 dpi with a heading, paragraphs of small print and labelled boxes. Forms of one `layout` have
// the same boxes and lines, and `wording` chooses the words.
cv::Mat draw_blank(int layout, int wording = 0);

// Handwriting all over the page, and a few stamps.
cv::Mat scribble_on(const cv::Mat& blank, cv::RNG& random);

struct Camera {
  double zoom = 1;         // of the whole picture
  double perspective = 0;  // how far each corner may stray, as a share of the page; also leaves a dark table around it
  double curl = 0;         // in the page's pixels
};

struct Scan {
  cv::Mat pixels;
  cv::Size page_size;
  std::function<cv::Point2d(cv::Point2d)> to_page;  // the truth
};

// Shifted, turned by a few degrees and scaled, as well as what `camera` says.
Scan scan_of(const cv::Mat& page, const Camera& camera, cv::RNG& random);

// By the degradation chain.
Scan scan_of(const cv::Mat& page, double dpi, const Degradation& degradation);

// Resampling to about a third, noise, low contrast, blur and sometimes a threshold.
cv::Mat degrade_heavily(const cv::Mat& scan, cv::RNG& random);

// How far from their true places the alignment puts the page's corners, on average, in the blank's pixels.
double corner_error(const Alignment& alignment, const Scan& scan);
// The same for a lattice of points within the margins.
double median_error(const Alignment& alignment, const Scan& scan);

}  // namespace inkmend
