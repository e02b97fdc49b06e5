// Small seeded pages and models for tests of whole steps.
#pragma once
#include <deque>

#include "kernels/core/random.h"
#include "nn/page_pool.h"
#include "nn/trainer.h"

namespace inkmend {

class TestPages {
 public:
  template <class Pixel>
  PageView page(int height, int width, int channels, const Pixel& pixel) {
    std::vector<uint8_t>& bytes = pixels_.emplace_back(height * width * channels);
    for (int i = 0; i < std::ssize(bytes); ++i)
      bytes[i] = pixel(i / channels / width, i / channels % width, i % channels);
    return {bytes.data(), height, width, channels};
  }

  // Bars of ink under noise, on a form whose mask has all three values.
  std::vector<Example> forms(int count, int height, int width) {
    std::vector<Example> examples;
    const PageView blank = page(height, width, 1, [](int y, int, int) { return y % 9 == 0 ? 0 : 255; });
    const PageView mask = page(height, width, 1, [](int y, int x, int) {
      return y % 9 == 0 ? 127 : x % 11 < 8 ? 255 : 0;
    });
    for (int i = 0; i < count; ++i) {
      const auto clean = [=](int y, int x, int) { return (x / 2 + y / 3 + i) % 4 == 0 ? 20 : 240; };
      const auto noisy = [=](int y, int x, int) {
        return clean(y, x, 0) / 2 + random_below(mix(i, y * width + x), 100);
      };
      examples.push_back({page(height, width, 1, noisy), page(height, width, 1, clean), blank, mask});
    }
    return examples;
  }

 private:
  std::deque<std::vector<uint8_t>> pixels_;
};

inline ModelSpec tiny_unet(const char* name = "hybrid") { return {name, {{"width", 8}, {"depth", 1}}}; }

inline ModelSpec tiny_degan() { return {"degan", {{"width", 8}, {"depth", 2}, {"discriminator_width", 8}}}; }

inline ModelSpec tiny_nafnet() {
  using List = std::vector<int64_t>;
  return {"nafnet",
          {{"width", 8}, {"encoder_blocks", List{1, 0}}, {"middle_blocks", 1}, {"decoder_blocks", List{0, 1}}}};
}

inline ModelSpec docrestormer(std::map<std::string, Setting> settings = {}) {
  settings.insert({{"dcle", true}, {"directional", true}, {"multiscale", true}, {"sapm", true}});
  return {"restormer", settings};
}

inline ModelSpec tiny_docrestormer() {
  return docrestormer(
      {{"width", 8}, {"blocks", std::vector<int64_t>{1, 1, 1, 1}}, {"refinement", 1}, {"stroke_width", 8}});
}

}  // namespace inkmend
