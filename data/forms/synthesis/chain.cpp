#include "data/forms/synthesis/chain.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>
#include <stdexcept>

#include "data/forms/synthesis/camera.h"
#include "data/forms/synthesis/dice.h"
#include "data/forms/synthesis/pose.h"
#include "data/forms/synthesis/writing.h"
#include "data/splits.h"

namespace inkmend {
namespace {

std::vector<std::string> parameters_of(const ChainKey& key) {
  if (key.step == &ChainConfig::translation) return {"translation_x", "translation_y"};
  return {key.name};
}

void resample(cv::Mat& scan, double share) {
  cv::Mat small;
  cv::resize(scan, small, {cvCeil(scan.cols * share), cvCeil(scan.rows * share)}, 0, 0, cv::INTER_AREA);
  cv::resize(small, scan, scan.size(), 0, 0, cv::INTER_LINEAR);
}

// scan = gain * (scan + noise) + offset, clipped only at the end, as a sensor does. Drawing each pixel's noise from a
// table of Gaussian values, five to a hash, is several times as fast as computing it.
void expose(cv::Mat& scan, double deviation, double gain, double offset, uint32_t seed) {
  constexpr int kBits = 12, kTableSize = 1 << kBits, kAHash = 64 / kBits;
  cv::RNG random(scramble(seed));
  std::array<int, kTableSize> noise{};
  for (int i = 0; i < kTableSize; i += 2) {
    noise[i] = cvRound(random.gaussian(deviation * gain));
    noise[i + 1] = -noise[i];
  }
  std::array<int, 256> levels{};
  for (int i = 0; i < 256; ++i) levels[i] = cvRound(gain * i + offset);

  uint8_t* const pixels = scan.data;
  const size_t count = scan.total();
  const uint64_t key = scramble(seed);
  for (size_t first = 0; first < count; first += kAHash) {
    uint64_t bits = scramble(key + first);
    for (size_t i = first; i < std::min(first + kAHash, count); ++i, bits >>= kBits) {
      pixels[i] = static_cast<uint8_t>(std::clamp(levels[pixels[i]] + noise[bits % kTableSize], 0, 255));
    }
  }
}

}  // namespace

Degradation draw_degradation(const ChainConfig& config, uint64_t seed) {
  Dice dice(seed);
  Degradation drawn{.steps = {}, .noise_seed = dice.seed()};
  for (const ChainKey& key : kChainKeys) {
    const ChainStep& step = config.*key.step;
    const bool applies = dice.chance(step.probability);
    for (const std::string& name : parameters_of(key)) {
      // Drawn in any case, so that turning a step off leaves the others as they were.
      const double value = std::round(dice.between(step.low, step.high) * 1e4) / 1e4;
      if (applies) drawn.steps[name] = value;
    }
  }
  if (drawn.steps.contains("threshold")) drawn.steps.erase("dither");
  if (drawn.steps.contains("threshold") || drawn.steps.contains("dither")) {
    for (const char* name : {"light", "shadow", "jpeg"}) drawn.steps.erase(name);
  }
  return drawn;
}

void require_valid(const Degradation& degradation) {
  std::map<std::string, double> unknown = degradation.steps;
  for (const ChainKey& key : kChainKeys) {
    for (const std::string& name : parameters_of(key)) {
      const auto step = unknown.extract(name);
      if (!step || (step.mapped() >= key.least && step.mapped() <= key.most)) continue;
      throw std::runtime_error(
          fmt::format("{} is {}, but must be from {} to {}", name, step.mapped(), key.least, key.most));
    }
  }
  if (!unknown.empty()) throw std::runtime_error(fmt::format("{} is no step of the chain", unknown.begin()->first));
}

cv::Mat degrade(const cv::Mat& clean, double dpi, const Degradation& degradation) {
  const auto value = [&](const char* name, double without) { return degradation.value(name, without); };
  const auto has = [&](const char* name) { return degradation.steps.contains(name); };
  const double mm = dpi / kMillimetresAnInch;
  cv::Mat scan = Pose(clean.size(), dpi, degradation).scan_of(clean);
  if (value("resampling", dpi) < dpi) resample(scan, value("resampling", dpi) / dpi);
  const double gain = value("contrast", 1), offset = 127.5 * (1 - gain) + value("brightness", 0);
  expose(scan, value("noise", 0), gain, offset, degradation.noise_seed);
  if (value("blur", 0) > 0) cv::GaussianBlur(scan, scan, {}, value("blur", 0) * mm);
  // A scanner goes by the levels that it sees, and so does not turn a dim page black.
  const auto level = [&](double share) {
    return std::lerp(std::max(offset, 0.0), std::min(255 * gain + offset, 255.0), share);
  };
  if (has("threshold")) cv::threshold(scan, scan, level(value("threshold", 0)), 255, cv::THRESH_BINARY);
  if (has("light")) light_by_lamp(scan, value("light", 0), degradation.noise_seed);
  if (has("shadow")) cast_shadow(scan, value("shadow", 0), mm, degradation.noise_seed);
  if (has("dither")) dither(scan, level(value("dither", 0)), level(1 - value("dither", 0)));
  if (has("jpeg")) compress_as_jpeg(scan, cvRound(value("jpeg", 0)));
  return scan;
}

}  // namespace inkmend
