#include "eval/strokes.h"

#include <array>
#include <bit>
#include <opencv2/imgproc.hpp>
#include <vector>

namespace inkmend {
namespace {

double harmonic_mean(std::optional<double> a, std::optional<double> b) {
  return a > 0 && b > 0 ? 2 * *a * *b / (*a + *b) : 0;
}

cv::Mat boundary_of(const cv::Mat& ink) {
  cv::Mat inside;
  cv::erode(ink, inside, cv::Mat(), {-1, -1}, 1, cv::BORDER_CONSTANT, 0);
  return ink - inside;
}

// Two steps of a cross reach exactly the pixels within a Euclidean distance of 2.
cv::Mat within_two_pixels(const cv::Mat& mask) {
  cv::Mat near;
  cv::dilate(mask, near, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}), {-1, -1}, 2);
  return near;
}

// `ring` holds the eight neighbours clockwise, from north in bit 0.
constexpr bool can_be_peeled(uint8_t ring, int pass) {
  constexpr uint8_t kNorth = 1, kEast = 4, kSouth = 16, kWest = 64;
  const auto all = [&](int sides) { return (ring & sides) == sides; };
  const int neighbours = std::popcount(ring);
  const int runs = std::popcount(static_cast<uint8_t>(ring & ~std::rotl(ring, 1)));
  const bool sheltered = pass == 0 ? all(kNorth | kEast | kSouth) || all(kEast | kSouth | kWest)
                                   : all(kNorth | kEast | kWest) || all(kNorth | kSouth | kWest);
  return neighbours >= 2 && neighbours <= 6 && runs == 1 && !sheltered;
}

// By pass and ring.
constexpr auto kPeelable = [] {
  std::array<std::array<bool, 256>, 2> table{};
  for (int pass = 0; pass < 2; ++pass) {
    for (int ring = 0; ring < 256; ++ring) table[pass][ring] = can_be_peeled(ring, pass);
  }
  return table;
}();

// Thinning a blot of 2×2 pixels leaves nothing. Such a page is its own centre line.
cv::Mat centre_lines_or_ink(const cv::Mat& ink) {
  const cv::Mat lines = centre_lines(ink);
  return cv::countNonZero(lines) > 0 ? lines : ink;
}

}  // namespace

// Only pixels beside a recent change are looked at, so a black margin costs its area, not its area times its width.
cv::Mat centre_lines(const cv::Mat& ink) {
  constexpr uint8_t kSettled = 255, kUnseen = 254, kSeenOnce = 253;  // all three are ink
  cv::Mat padded;
  cv::copyMakeBorder(ink, padded, 1, 1, 1, 1, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED, 0);
  const int row = padded.cols;
  const std::array<int, 8> around{-row, 1 - row, 1, row + 1, row, row - 1, -1, -row - 1};
  uint8_t* const pixel = padded.data;

  std::vector<int> watched, peeled;
  const auto watch = [&](int at) {
    if (pixel[at] == kSettled) watched.push_back(at);
    if (pixel[at] != 0) pixel[at] = kUnseen;
  };
  const cv::Mat boundary = boundary_of(padded);
  for (int at = 0, end = padded.rows * row; at < end; ++at) {
    if (boundary.data[at]) watch(at);
  }

  for (int pass = 0; !watched.empty(); pass ^= 1) {
    peeled.clear();
    std::erase_if(watched, [&](int at) {
      uint8_t ring = 0;
      for (int k = 0; k < 8; ++k) ring |= (pixel[at + around[k]] != 0) << k;
      if (kPeelable[pass][ring]) {
        peeled.push_back(at);
        return true;
      }
      pixel[at] = pixel[at] == kUnseen ? kSeenOnce : kSettled;
      return pixel[at] == kSettled;
    });
    for (const int at : peeled) pixel[at] = 0;
    for (const int at : peeled) {
      for (const int step : around) watch(at + step);
    }
  }
  return padded(cv::Rect({1, 1}, ink.size()));
}

std::optional<double> bf1(const InkMasks& ink) {
  if (cv::countNonZero(ink.truth) == 0) return std::nullopt;
  const cv::Mat found = boundary_of(ink.found), truth = boundary_of(ink.truth);
  return harmonic_mean(share_within(found, within_two_pixels(truth)), share_within(truth, within_two_pixels(found)));
}

std::optional<double> cldice(const InkMasks& ink) {
  if (cv::countNonZero(ink.truth) == 0) return std::nullopt;
  return harmonic_mean(share_within(centre_lines_or_ink(ink.found), ink.truth),
                       share_within(centre_lines_or_ink(ink.truth), ink.found));
}

}  // namespace inkmend
