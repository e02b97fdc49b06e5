#include "data/drawing/drawn_pages.h"

#include <fmt/core.h>

#include <opencv2/imgproc.hpp>
#include <stdexcept>

#include "data/drawing/texture.h"
#include "data/parallel.h"
#include "data/splits.h"

namespace inkmend {
namespace {

constexpr int kMargin = 12;

std::string made_up_word(cv::RNG& random) {
  const auto pick = [&](std::string_view letters) {
    return letters[random.uniform(0, static_cast<int>(letters.size()))];
  };
  std::string word;
  for (int syllables = random.uniform(1, 4); syllables > 0; --syllables) {
    word += pick("bcdfghklmnprstvw");
    word += pick("aaeeiou");
    if (random.uniform(0, 3) == 0) word += pick("lnrst");
  }
  if (random.uniform(0, 8) == 0) word[0] = static_cast<char>(word[0] - 'a' + 'A');
  if (random.uniform(0, 8) == 0) word += pick(",.");
  return word;
}

cv::Mat type_page(cv::Size size, cv::RNG& random) {
  constexpr int kFonts[] = {cv::FONT_HERSHEY_SIMPLEX, cv::FONT_HERSHEY_DUPLEX, cv::FONT_HERSHEY_COMPLEX,
                            cv::FONT_HERSHEY_TRIPLEX};
  const int font = kFonts[random.uniform(0, 4)];
  const double scale = random.uniform(0.55, 0.8);
  const int line_height = cvRound(38 * scale);
  cv::Mat page(size, CV_8U, cv::Scalar(255));
  for (int baseline = line_height; baseline < size.height - kMargin / 2; baseline += line_height) {
    std::string line = made_up_word(random);
    for (std::string longer = line; cv::getTextSize(longer, font, scale, 1, nullptr).width < size.width - 2 * kMargin;
         longer += ' ' + made_up_word(random)) {
      line = longer;
    }
    cv::putText(page, line, {kMargin, baseline}, font, scale, cv::Scalar(0), 1, cv::LINE_AA);
  }
  return page;
}

cv::Mat soil(const cv::Mat& clean, cv::RNG& random) {
  const cv::Size size = clean.size();
  const double ink_level = random.uniform(0.05, 0.3);
  cv::Mat page;
  clean.convertTo(page, CV_32F, (1 - ink_level) / 255, ink_level);

  const cv::Mat shading = 0.85 + 0.05 * smooth_noise(size, {250, 250}, random);
  cv::Mat wetness = smooth_noise(size, {90, 90}, random);
  wetness += 0.12 * smooth_noise(size, {14, 14}, random);
  // A stain dries darkest at its rim.
  const cv::Mat stains = ramp(wetness, 0.8, 0.9) - 0.45 * ramp(wetness, 0.9, 1.3);
  page = page.mul(shading).mul(1 - random.uniform(0.25, 0.45) * stains);

  cv::GaussianBlur(page, page, {}, random.uniform(0.5, 1.0));
  return page + white_noise(size, random.uniform(0.01, 0.04), random);
}

std::vector<PagePair> draw_split(const DrawnPagesConfig& config, Split split) {
  std::vector<PagePair> pairs(split_size(config.count, split));
  for_each_in_parallel(static_cast<int>(pairs.size()), [&](int i) {
    cv::RNG random(page_seed(config.seed, split, i));
    const cv::Mat clean = type_page({config.width, config.height}, random);
    const cv::Mat degraded = soil(clean, random);
    const float yellowing = random.uniform(0.05F, 0.25F);
    pairs[i] = {.name = fmt::format("{}-{:04}", split_name(split), i + 1),
                .degraded = to_pixels(degraded, config.channels, {1, 1 - yellowing / 3, 1 - yellowing}),
                .clean = convert_colour(clean, colour_for_channels(config.channels))};
  });
  return pairs;
}

}  // namespace

PairSet draw_pair_set(const DrawnPagesConfig& config) {
  if (config.count < 3)
    throw std::runtime_error("data.count must be at least 3, a page for each of train, val and test");
  if (std::min(config.width, config.height) < 48 || int64_t{config.width} * config.height > kMaxPagePixels) {
    throw std::runtime_error(
        fmt::format("cannot draw pages of {}x{}; give sides of at least 48 and at most {} pixels in all", config.width,
                    config.height, kMaxPagePixels));
  }
  if (config.channels != 1 && config.channels != 3) throw std::runtime_error("drawn pages have 1 or 3 channels");
  return {draw_split(config, Split::kTrain), draw_split(config, Split::kVal), draw_split(config, Split::kTest)};
}

}  // namespace inkmend
