// The degradation chain, which turns a clean form into a scan of it.
#pragma once

#include <map>
#include <opencv2/core/mat.hpp>
#include <string>

namespace inkmend {

// With this probability, a value drawn evenly from the range.
struct ChainStep {
  double probability, low, high;
};

// In the order of the chain. The defaults are calibrated on the project's form; docs/reference/form-data.md has the
// figures.
struct ChainConfig {
  ChainStep translation{0.9, -4, 4};  // millimetres, drawn for each axis
  ChainStep rotation{0.9, -3, 3};     // degrees, clockwise
  ChainStep scale{0.8, 0.94, 1.04};
  ChainStep resampling{0.7, 65, 160};    // dpi
  ChainStep noise{0.85, 3, 50};          // Gaussian deviation, in grey levels
  ChainStep brightness{0.85, -66, 12};   // grey levels
  ChainStep contrast{0.75, 0.68, 1.12};  // gain about mid-grey
  ChainStep blur{0.55, 0.04, 0.22};      // Gaussian deviation, in millimetres
  ChainStep threshold{0.1, 0.72, 0.84};  // where it lies between black ink, 0, and paper, 1
  // The rest is not published, and off. Curl goes with the movement, and the others come last.
  ChainStep curl{0, 0.5, 3};       // millimetres, where print moves most
  ChainStep light{0, -0.5, 1};     // its warmth: -1 is blue shade and 1 a candle
  ChainStep shadow{0, 0.2, 0.65};  // the share of the light that it takes
  ChainStep dither{0, 0.02, 0.2};  // the share of the levels, at each end, that gets no dots
  ChainStep jpeg{0, 30, 90};       // quality
};

struct ChainKey {
  const char* name;
  ChainStep ChainConfig::*step;
  double least, most;  // that its values may be
  bool is_published = true;
};

inline constexpr ChainKey kChainKeys[] = {{"translation", &ChainConfig::translation, -100, 100},
                                          {"rotation", &ChainConfig::rotation, -180, 180},
                                          {"scale", &ChainConfig::scale, 0.25, 2},
                                          {"resampling", &ChainConfig::resampling, 20, 1200},
                                          {"noise", &ChainConfig::noise, 0, 255},
                                          {"brightness", &ChainConfig::brightness, -255, 255},
                                          {"contrast", &ChainConfig::contrast, 0.05, 4},
                                          {"blur", &ChainConfig::blur, 0, 3},
                                          {"threshold", &ChainConfig::threshold, 0, 1},
                                          {"curl", &ChainConfig::curl, 0, 10, false},
                                          {"light", &ChainConfig::light, -1, 1, false},
                                          {"shadow", &ChainConfig::shadow, 0, 1, false},
                                          {"dither", &ChainConfig::dither, 0, 0.5, false},
                                          {"jpeg", &ChainConfig::jpeg, 1, 100, false}};

struct Degradation {
  std::map<std::string, double> steps;  // only those that apply; translation has translation_x and translation_y
  uint32_t noise_seed = 0;              // also of the shapes of curl, light and shadow

  double value(const char* step, double without) const { return steps.contains(step) ? steps.at(step) : without; }
};

// A scan of 1 bit comes from a copier, so it has no light, shadow or JPEG. It is thresholded or dithered, not both.
Degradation draw_degradation(const ChainConfig& config, uint64_t seed);

// Throws for an unknown step, or a value beyond its key's limits.
void require_valid(const Degradation& degradation);

// Both are 8-bit grey. The page lies in the scan as its Pose says.
cv::Mat degrade(const cv::Mat& clean, double dpi, const Degradation& degradation);

}  // namespace inkmend
