#include "data/forms/synthesis/camera.h"

// clang-format off
#include <cstdio>  // which jpeglib.h needs first
#include <jpeglib.h>
// clang-format on

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "data/forms/synthesis/dice.h"
#include "data/splits.h"

namespace inkmend {
namespace {

// `light` covers the scan at any resolution, and is 255 where nothing is lost.
void dim(cv::Mat& scan, const cv::Mat& light) {
  cv::Mat full;
  cv::resize(light, full, scan.size(), 0, 0, cv::INTER_LINEAR);
  cv::multiply(scan, full, scan, 1.0 / 255);
}

}  // namespace

cv::Vec3d colour_of_light(double warmth) {
  return warmth > 0 ? cv::Vec3d(1, 1 - 0.35 * warmth, 1 - 0.8 * warmth)
                    : cv::Vec3d(1 + 0.4 * warmth, 1 + 0.15 * warmth, 1);
}

void light_by_lamp(cv::Mat& scan, double warmth, uint32_t seed) {
  constexpr int kSide = 64;
  Dice dice(scramble(seed ^ 2));
  const cv::Point2d lamp{dice.between(0, kSide), dice.between(0, kSide)};
  const double brightest = 255 * grey_of(colour_of_light(warmth)), falling = dice.between(0.05, 0.25);
  cv::Mat1b light(kSide, kSide);
  for (int i = 0; i < kSide * kSide; ++i) {
    const cv::Point2d away = (cv::Point2d(cv::Point(i % kSide, i / kSide)) - lamp) / kSide;
    light(i) = cv::saturate_cast<uint8_t>(brightest / (1 + falling * away.dot(away)));
  }
  dim(scan, light);
}

void cast_shadow(cv::Mat& scan, double depth, double mm, uint32_t seed) {
  constexpr double kPixelsAMillimetre = 2;
  Dice dice(scramble(seed ^ 3));
  const double share = kPixelsAMillimetre / mm;
  cv::Mat1b light(cvCeil(scan.rows * share), cvCeil(scan.cols * share), 255);
  const double side = std::min(light.rows, light.cols), dark = 255 * (1 - depth);
  const cv::Point2d phone{dice.between(0.1, 0.9) * light.cols, dice.between(0.1, 0.9) * light.rows};
  const cv::Size2d size{dice.between(0.2, 0.4) * side, dice.between(0.4, 0.7) * side};
  std::vector<cv::Point2f> corners(4);
  cv::RotatedRect(phone, size, static_cast<float>(dice.within(90))).points(corners.data());
  cv::fillConvexPoly(light, std::vector<cv::Point>(corners.begin(), corners.end()), dark, cv::LINE_AA);
  for (int limb = dice.whole(2, 6); limb > 0; --limb) {
    const bool is_arm = limb <= 2;
    const double angle = dice.within(CV_PI), length = (is_arm ? 2 : dice.between(0.2, 0.45)) * side;
    const double width = (is_arm ? dice.between(0.12, 0.3) : dice.between(0.04, 0.08)) * side;
    cv::line(light, phone, phone + length * cv::Point2d(std::cos(angle), std::sin(angle)), dark, cvCeil(width),
             cv::LINE_AA);
  }
  cv::GaussianBlur(light, light, {}, 0.4 * std::pow(12, dice.between(0, 1)) * kPixelsAMillimetre);
  dim(scan, light);
}

void dither(cv::Mat& scan, double black, double white) {
  cv::Mat1b levels = scan;
  const double gain = 255 / std::max(1.0, white - black);
  scan.convertTo(levels, CV_8U, gain, -gain * black);
  std::vector<int> here(scan.cols + 2), below(scan.cols + 2);  // errors, in sixteenths
  for (int y = 0; y < scan.rows; ++y) {
    for (int x = 0; x < scan.cols; ++x) {
      const int wanted = levels(y, x) + here[x + 1] / 16;
      levels(y, x) = wanted < 128 ? 0 : 255;
      const int error = wanted - levels(y, x);
      here[x + 2] += 7 * error;
      below[x] += 3 * error;
      below[x + 1] += 5 * error;
      below[x + 2] += error;
    }
    here.swap(below);
    std::fill(below.begin(), below.end(), 0);
  }
}

void compress_as_jpeg(cv::Mat& scan, int quality) {
  CV_Assert(std::max(scan.rows, scan.cols) <= JPEG_MAX_DIMENSION);  // libjpeg would end the process
  std::vector<uint8_t*> rows(scan.rows);
  for (int y = 0; y < scan.rows; ++y) rows[y] = scan.ptr(y);
  jpeg_error_mgr errors{};
  uint8_t* bytes = nullptr;
  unsigned long length = 0;

  jpeg_compress_struct writer{};
  writer.err = jpeg_std_error(&errors);
  jpeg_create_compress(&writer);
  jpeg_mem_dest(&writer, &bytes, &length);
  writer.image_width = scan.cols;
  writer.image_height = scan.rows;
  writer.input_components = 1;
  writer.in_color_space = JCS_GRAYSCALE;
  jpeg_set_defaults(&writer);
  jpeg_set_quality(&writer, quality, TRUE);
  jpeg_start_compress(&writer, TRUE);
  jpeg_write_scanlines(&writer, rows.data(), scan.rows);
  jpeg_finish_compress(&writer);
  jpeg_destroy_compress(&writer);

  jpeg_decompress_struct reader{};
  reader.err = &errors;
  jpeg_create_decompress(&reader);
  jpeg_mem_src(&reader, bytes, length);
  jpeg_read_header(&reader, TRUE);
  jpeg_start_decompress(&reader);
  for (uint8_t*& row : rows) jpeg_read_scanlines(&reader, &row, 1);
  jpeg_destroy_decompress(&reader);
  std::free(bytes);
}

}  // namespace inkmend
