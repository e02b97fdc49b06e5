#include "experiments/restoration/tabletop.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "data/grey_levels.h"

namespace inkmend {
namespace {

// In pixels at 200 dpi.
constexpr double kDeepestEdge = 120, kShortestEdge = 200, kEdgeWidth = 4, kWidestStroke = 30;
constexpr double kLightestTable = 0.88, kMostOfStep = 0.6;
constexpr int kPrint = 16;

// One side of the page, turned to be the top.
class Margin {
 public:
  Margin(const cv::Mat1b& scan, cv::Mat1b blank, double scale)
      : blank_(std::move(blank)), scale_(scale), reach_(std::max(1, cvRound(kEdgeWidth * scale))) {
    paper_ = morphed(blurred(scan, scale), cv::MORPH_CLOSE, {cvRound(kWidestStroke * scale) | 1, 1});
    outside_ = paper_.clone();
    for (int y = 1; y < outside_.rows; ++y) outside_.row(y) = cv::max(outside_.row(y), outside_.row(y - 1));
  }

  // A stamp or a signature that runs off the page has no edge so long and so straight.
  void cover_table(cv::Mat1b& scan) const {
    std::vector<int> edges(scan.cols);
    for (int x = 0; x < scan.cols; ++x) edges[x] = edge_at(x);
    for (int first = 0, end = 1; first < scan.cols; first = end++) {
      while (end < scan.cols && (edges[end] == 0) == (edges[first] == 0) &&
             std::abs(edges[end] - edges[end - 1]) <= reach_) {
        ++end;
      }
      if (edges[first] == 0 || end - first < kShortestEdge * scale_) continue;
      for (int x = first; x < end; ++x) cover(scan, x, edges[x]);
    }
  }

 private:
  // The first row of paper after a sharp step, before which all is darker and nothing is printed; 0 if there is none.
  int edge_at(int x) const {
    int edge = 0;
    int margin = 0;
    while (margin < blank_.rows && std::abs(blank_(margin, x) - blank_(0, x)) < kPrint) ++margin;
    for (int y = 1; y + 2 * reach_ < margin; ++y) {
      const int outer = outside_(std::max(0, y - 2 * reach_), x), inner = paper_(y, x);
      const int whole_step = paper_(y + 2 * reach_, x) - outside_(std::max(0, y - 4 * reach_), x);
      if (outer < kLightestTable * inner && inner - outer > kMostOfStep * whole_step) edge = y;
    }
    return edge;
  }

  // A hard shadow along the margin looks the same, so strokes are kept that are too firm for the grain of a table.
  void cover(cv::Mat1b& scan, int x, int edge) const {
    constexpr double kFirm = 0.25, kAsLight = 0.98;
    const double paper = paper_(edge, x);
    for (int y = 0; y < edge && outside_(y, x) < kAsLight * paper; ++y) {
      const double ground = outside_(std::max(0, y - reach_), x);
      scan(y, x) =
          cv::saturate_cast<uint8_t>(ground - scan(y, x) > kFirm * paper ? paper * scan(y, x) / ground : paper);
    }
  }

  cv::Mat1b blank_;
  cv::Mat1b paper_;    // the scan without the strokes that cross it
  cv::Mat1b outside_;  // the lightest of that between each place and the border
  double scale_;
  int reach_;
};

cv::Mat turned(const cv::Mat& pixels, int quarters) {
  if (quarters % 4 == 0) return pixels.clone();
  cv::Mat result;
  cv::rotate(pixels, result, quarters - 1);
  return result;
}

}  // namespace

cv::Mat without_table(const cv::Mat& aligned, const cv::Mat& blank, const cv::Mat& unseen, double dpi) {
  const double scale = dpi / 200;
  const int width = aligned.cols, height = aligned.rows,
            deep = std::min({cvRound(kDeepestEdge * scale), width, height});
  const cv::Rect sides[] = {
      {0, 0, width, deep}, {0, 0, deep, height}, {0, height - deep, width, deep}, {width - deep, 0, deep, height}};
  cv::Mat page = aligned.clone();
  if (!unseen.empty()) page.setTo(0, unseen);
  for (int quarters = 0; quarters < 4; ++quarters) {
    cv::Mat1b strip = turned(page(sides[quarters]), quarters);
    Margin(strip, turned(blank(sides[quarters]), quarters), scale).cover_table(strip);
    turned(strip, 4 - quarters).copyTo(page(sides[quarters]));
  }
  if (!unseen.empty()) aligned.copyTo(page, unseen & (page == 0));
  return page;
}

}  // namespace inkmend
