#pragma once
#include "kernels/core/pack.h"
#include "kernels/stroke_target/stroke_target.h"

namespace inkmend {
namespace stroke_target {

constexpr int kRadius = 15;

// A pack of a row of an image.
struct Place {
  Shape s;
  int image, y, pack;

  INK_FN Place(const Shape& shape, int i)
      : s(shape),
        image(i / divide_up(s.w, kPack) / s.h),
        y(i / divide_up(s.w, kPack) % s.h),
        pack(i % divide_up(s.w, kPack)) {}

  // The pack `down` rows and `across` packs away in `plane`, with replicated borders.
  INK_FN Pack read(const float* planes, int plane, int down = 0, int across = 0) const {
    const auto clamp = [](int i, int length) { return i < 0 ? 0 : i < length ? i : length - 1; };
    const float* row = planes + (plane * s.h + clamp(y + down, s.h)) * s.w;
    const Reach reach(pack + across, s.w);
    if (reach.first >= 0 && reach.whole) return load(row, reach);
    Pack values{};
    INK_UNROLL for (int i = 0; i < kPack; ++i) values[i] = row[clamp(reach.first + i, s.w)];
    return values;
  }
  INK_FN void write(float* planes, const Pack& values) const {
    store(planes + (image * s.h + y) * s.w, Reach(pack, s.w), values);
  }
};

struct AlongRows {
  StrokeTarget op;

  INK_FN void operator()(int i) const {
    const Place at(op.shape, i);
    Pack grey[5] = {};
    INK_UNROLL for (int k = 0; k < 5; ++k) {
      for (int c = 0; c < op.channels; ++c) grey[k] += at.read(op.clean, at.image * op.channels + c, 0, k - 2);
      grey[k] = grey[k] * (1.0F / static_cast<float>(op.channels));
    }
    Pack sum{};
    INK_UNROLL for (int start = 2 * kPack - kRadius; start <= 2 * kPack + kRadius; ++start) {
      sum += window(grey[start / kPack], grey[start / kPack + 1], start % kPack);
    }
    at.write(op.grey, grey[2]);
    at.write(op.target, sum);
  }
};

struct DownColumns {
  StrokeTarget op;

  INK_FN void operator()(int i) const {
    constexpr float kShare = 1.0F / ((2 * kRadius + 1) * (2 * kRadius + 1));
    const Place at(op.shape, i);
    Pack sum{};
    for (int down = -kRadius; down <= kRadius; ++down) sum += at.read(op.target, at.image, down);
    at.write(op.ink, if_greater(sum * kShare - 0.04F, at.read(op.grey, at.image), splat(1), Pack{}));
  }
};

struct Neighbourhood {
  StrokeTarget op;

  struct Triple {
    Pack left, middle, right;
  };
  static INK_FN Triple triple(const Place& at, const float* planes, int down) {
    const Pack middle = at.read(planes, at.image, down);
    return {window(at.read(planes, at.image, down, -1), middle, kPack - 1), middle,
            window(middle, at.read(planes, at.image, down, 1), 1)};
  }

  INK_FN void operator()(int i) const {
    const Place at(op.shape, i);
    Pack near_ink{}, across{}, vertical{};
    for (int down = -1; down <= 1; ++down) {
      const Triple ink = triple(at, op.ink, down), grey = triple(at, op.grey, down);
      near_ink = larger(larger(near_ink, ink.middle), larger(ink.left, ink.right));
      across += (down == 0 ? 2.0F : 1.0F) * (grey.right - grey.left);
      vertical += static_cast<float>(down) * (grey.left + 2.0F * grey.middle + grey.right);
    }
    const Pack edge = smaller(0.25F * root(across * across + vertical * vertical), splat(1));
    at.write(op.target, larger(at.read(op.ink, at.image), near_ink * edge));
  }
};

}  // namespace stroke_target

template <class Processor>
void run_each(Processor& processor, const StrokeTarget& op) {
  const int packs = op.shape.n * op.shape.h * divide_up(op.shape.w, kPack);
  for_each(processor, packs, stroke_target::AlongRows{op});
  for_each(processor, packs, stroke_target::DownColumns{op});
  for_each(processor, packs, stroke_target::Neighbourhood{op});
}

}  // namespace inkmend
