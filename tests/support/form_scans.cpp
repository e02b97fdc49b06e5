#include "tests/support/form_scans.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "data/alignment/ink_map.h"

#include "data/forms/synthesis/pose.h"

namespace inkmend {
namespace {

std::string invent_words(int letters, cv::RNG& random) {
  std::string words(1, static_cast<char>(random.uniform('A', 'Z' + 1)));
  while (std::ssize(words) < letters) {
    words += words.back() != ' ' && random.uniform(0, 5) == 0 ? ' ' : static_cast<char>(random.uniform('a', 'z' + 1));
  }
  return words;
}

cv::Point anywhere_on(const cv::Mat& page, cv::RNG& random) {
  return {random.uniform(0, page.cols), random.uniform(0, page.rows)};
}

std::vector<cv::Point2f> corners_of(cv::Size2f size) {
  return {{0, 0}, {size.width, 0}, {size.width, size.height}, {0, size.height}};
}

double error_at(cv::Point2d place, const Alignment& alignment, const Scan& scan) {
  return cv::norm(scan.to_page(alignment.locate(place)) - place);
}

}  // namespace

cv::Mat draw_blank(int layout, int wording) {
  cv::Mat page(2200, 1700, CV_8U, 255);
  cv::RNG shapes(1000 + layout), words(1'000'000 + 1000 * layout + wording);
  const auto print = [&](int letters, cv::Point at, double size) {
    cv::putText(page, invent_words(letters, words), at, cv::FONT_HERSHEY_SIMPLEX, size, 0, cvRound(2.5 * size),
                cv::LINE_AA);
  };
  print(28, {300, 170}, 1.8);
  for (int y = 240; y < 1980;) {
    if (shapes.uniform(0, 5) < 2) {
      for (int lines = shapes.uniform(2, 5); lines > 0; --lines) print(112, {120, y += 32}, 0.7);
      y += 24;
      continue;
    }
    for (int x = 120; x < 1580;) {
      const int wanted = shapes.uniform(260, 600), width = 1580 - x - wanted < 260 ? 1580 - x : wanted;
      cv::rectangle(page, {x, y, width + 1, 101}, 0, 2);
      print(shapes.uniform(8, 18), {x + 10, y + 26}, 0.7);
      x += width;
    }
    y += 100;
  }
  return page;
}

cv::Mat scribble_on(const cv::Mat& blank, cv::RNG& random) {
  cv::Mat marks(blank.size(), CV_8U, 255);
  for (int i = 0; i < 40; ++i) {
    cv::putText(marks, invent_words(random.uniform(4, 20), random), anywhere_on(marks, random),
                cv::FONT_HERSHEY_SCRIPT_SIMPLEX, random.uniform(1.0, 2.2), random.uniform(0, 90), 3, cv::LINE_AA);
  }
  for (int i = 0; i < 3; ++i) {
    const cv::Point centre = anywhere_on(marks, random);
    cv::ellipse(marks, centre, {220, 130}, random.uniform(-20, 20), 0, 360, 50, 8, cv::LINE_AA);
    for (const int line : {-40, 15, 70}) {
      cv::putText(marks, invent_words(11, random), centre + cv::Point(-160, line), cv::FONT_HERSHEY_DUPLEX, 1.6, 50, 5,
                  cv::LINE_AA);
    }
  }
  return blank.mul(marks, 1 / 255.0);
}

Scan scan_of(const cv::Mat& page, const Camera& camera, cv::RNG& random) {
  const cv::Size2f size = page.size();
  const auto stray = [&](double share) {
    return cv::Point2d(random.uniform(-share, share) * size.width, random.uniform(-share, share) * size.height);
  };
  const cv::Matx23d turn = cv::getRotationMatrix2D(size / 2.F, random.uniform(-3.0, 3.0),
                                                   random.uniform(0.96, 1.04) * (1 - 3 * camera.perspective));
  const cv::Point2d shift = stray(0.015);
  std::vector<cv::Point2f> corners;
  for (const cv::Point2f corner : corners_of(size)) {
    corners.emplace_back(cv::Point2d(turn * cv::Vec3d(corner.x, corner.y, 1)) + shift + stray(camera.perspective));
  }
  const cv::Matx33d flat = cv::getPerspectiveTransform(corners, corners_of(size));
  // A bow across the page, a wave down it, and a lifted corner.
  const auto unbend = [=, phase = random.uniform(0.0, 6.0)](cv::Point2d in_scan) {
    const cv::Point2d place = project(flat, in_scan);
    if (camera.curl == 0) return place;
    const double x = place.x / size.width, y = place.y / size.height;
    const double lifted = std::exp(-25 * ((x - 1) * (x - 1) + y * y));
    return place + camera.curl * cv::Point2d(0.5 * std::sin(7 * y + phase) + lifted,
                                             std::sin(4 * x + phase) * (y - 0.3) - lifted);
  };

  cv::Mat2f places(page.size());
  places.forEach([&](cv::Vec2f& place, const int* at) { place = cv::Point2f(unbend(cv::Point(at[1], at[0]))); });
  cv::Mat pixels;
  cv::remap(page, pixels, places, cv::noArray(), cv::INTER_CUBIC, cv::BORDER_CONSTANT,
            camera.perspective > 0 ? 40 : 255);
  cv::resize(pixels, pixels, size * static_cast<float>(camera.zoom), 0, 0,
             camera.zoom < 1 ? cv::INTER_AREA : cv::INTER_CUBIC);
  return {pixels, page.size(),
          [=, unzoom = resizing(pixels.size(), page.size())](cv::Point2d p) { return unbend(project(unzoom, p)); }};
}

Scan scan_of(const cv::Mat& page, double dpi, const Degradation& degradation) {
  return {degrade(page, dpi, degradation), page.size(),
          [pose = Pose(page.size(), dpi, degradation)](cv::Point2d place) { return pose.to_page(place); }};
}

cv::Mat degrade_heavily(const cv::Mat& scan, cv::RNG& random) {
  const double share = random.uniform(0.3, 0.45), contrast = random.uniform(0.35, 0.8),
               paper = random.uniform(190, 235);
  cv::Mat pixels, noise(scan.size(), CV_32F);
  cv::resize(scan, pixels, cv::Size2d(scan.size()) * share, 0, 0, cv::INTER_AREA);
  cv::resize(pixels, pixels, scan.size());
  random.fill(noise, cv::RNG::NORMAL, 0, random.uniform(8, 35));
  cv::add(pixels, noise, noise, cv::noArray(), CV_32F);
  noise.convertTo(pixels, CV_8U, contrast, paper - 255 * contrast);
  cv::GaussianBlur(pixels, pixels, {}, random.uniform(0.5, 1.6));
  if (random.uniform(0, 4) == 0) return pixels > paper - 255 * contrast * random.uniform(0.2, 0.35);
  return pixels;
}

double corner_error(const Alignment& alignment, const Scan& scan) {
  double sum = 0;
  for (const cv::Point2f corner : corners_of(scan.page_size)) sum += error_at(corner, alignment, scan);
  return sum / 4;
}

double median_error(const Alignment& alignment, const Scan& scan) {
  const cv::Size2d step = cv::Size2d(scan.page_size) / 20.0;
  std::vector<double> errors;
  for (int y = 2; y <= 18; ++y) {
    for (int x = 2; x <= 18; ++x) errors.push_back(error_at({x * step.width, y * step.height}, alignment, scan));
  }
  std::sort(errors.begin(), errors.end());
  return errors[errors.size() / 2];
}

}  // namespace inkmend
