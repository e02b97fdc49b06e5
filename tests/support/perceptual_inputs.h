// Weights and images from a formula. bench/peer/perceptual.py makes the same, and prints what lpips and piq give.
#pragma once
#include <cmath>

#include "kernels/core/random.h"
#include "nn/named_tensors.h"

namespace inkmend {

inline NamedTensors seeded_perceptual_weights() {
  NamedTensors tensors;
  const auto add = [&](const std::string& name, const std::vector<int64_t>& shape, double centre, double spread) {
    const uint64_t seed = tensors.size();
    int64_t count = 1;
    for (const int64_t side : shape) count *= side;
    std::vector<float> values(count);
    for (int64_t i = 0; i < count; ++i) values[i] = static_cast<float>(centre + spread * random_signed(mix(seed, i)));
    tensors[name] = {shape, std::move(values)};
  };
  int inputs = 3;
  for (const int number : {0, 2, 5, 7, 10, 12, 14, 17, 19, 21, 24, 26, 28}) {
    const int outputs = number < 5 ? 64 : number < 10 ? 128 : number < 17 ? 256 : 512;
    add("features." + std::to_string(number) + ".weight", {outputs, inputs, 3, 3}, 0, std::sqrt(6.0 / (9 * inputs)));
    add("features." + std::to_string(number) + ".bias", {outputs}, 0, 0.1);
    inputs = outputs;
  }
  for (int k = 0; k < 5; ++k) add("lin" + std::to_string(k) + ".model.1.weight", {1, 64 << std::min(k, 3), 1, 1}, 1, 1);
  for (const char* name : {"alpha", "beta"}) add(name, {1, 1475, 1, 1}, 1, 1);
  return tensors;
}

// [height, width, channels]: a chequered page, or the same with noise that grows towards the far corner.
inline std::vector<uint8_t> seeded_image(int height, int width, int channels, bool noisy) {
  std::vector<uint8_t> pixels(static_cast<size_t>(height) * width * channels);
  for (int i = 0; i < std::ssize(pixels); ++i) {
    const int x = i / channels % width, y = i / channels / width;
    const int level = (x / 5 + y / 3) % 2 * 150 + i % channels * 40 + random_below(mix(100, i), 20);
    const int share = noisy ? x + y : 0, whole = width + height;
    pixels[i] = static_cast<uint8_t>(((whole - share) * level + share * random_below(mix(101, i), 256)) / whole);
  }
  return pixels;
}

}  // namespace inkmend
