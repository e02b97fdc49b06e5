#pragma once
#include "kernels/core/pack.h"
#include "kernels/features/features.h"

namespace inkmend {

struct HalvePack {
  Halve op;

  INK_FN void operator()(int i) const {
    const Shape in = op.shape, out = halved(in, op.pooling);
    const int packs = in.c / kPack, pixel = i / packs;
    const int top = pixel / out.w % out.h * 2, left = pixel % out.w * 2;
    const float* image = op.x + (pixel / out.area() * in.area() * in.c + i % packs * kPack);
    const auto at = [&](int dy, int dx) { return load(image + ((top + dy) * in.w + left + dx) * in.c); };
    if (op.pooling == Pooling::Max) {
      return store(op.y + i * kPack, larger(larger(at(0, 0), at(0, 1)), larger(at(1, 0), at(1, 1))));
    }
    Pack sum{};
    INK_UNROLL for (int dy = -1; dy <= 1; ++dy) {
      INK_UNROLL for (int dx = -1; dx <= 1; ++dx) {
        if (top + dy < 0 || top + dy >= in.h || left + dx < 0 || left + dx >= in.w) continue;
        const Pack value = at(dy, dx);
        sum += (dy == 0 ? 0.5F : 0.25F) * (dx == 0 ? 0.5F : 0.25F) * value * value;
      }
    }
    store(op.y + i * kPack, root(sum + 1e-12F));
  }
};

struct UnitDistancePixel {
  UnitDistance op;

  template <class Lanes>
  INK_FN void operator()(int pixel, const Lanes& team) const {
    const FeatureWindow& window = op.window;
    const int row = pixel / window.width(), column = pixel % window.width(), step = team.size * kPack;
    const float *a = window.at(0, row, column), *b = window.at(1, row, column);
    Pack a_squares{}, b_squares{}, sum{};
    for (int c = team.lane * kPack; c < window.shape.c; c += step) {
      a_squares += load(a + c) * load(a + c);
      b_squares += load(b + c) * load(b + c);
    }
    const float a_length = sqrtf(team.sum(total(a_squares))) + 1e-10F;
    const float b_length = sqrtf(team.sum(total(b_squares))) + 1e-10F;
    for (int c = team.lane * kPack; c < window.shape.c; c += step) {
      const Pack difference = load(a + c) / a_length - load(b + c) / b_length;
      sum += load(op.weights + c) * difference * difference;
    }
    const float distance = team.sum(total(sum));
    if (team.lane == 0) op.distances[pixel] = distance;
  }
};

struct RowMomentsPack {
  RowMoments op;

  INK_FN void operator()(int i) const {
    const FeatureWindow& window = op.window;
    const int channels = window.shape.c, row = i / (channels / kPack), channel = i % (channels / kPack) * kPack;
    const float *a = window.at(0, row, 0) + channel, *b = window.at(1, row, 0) + channel;
    const int end = window.width() * channels;
    const float share = 1.0F / static_cast<float>(window.width());
    // Summed about the first value, so that the mean of an even row is exact.
    const Pack a_first = load(a), b_first = load(b);
    Pack a_mean{}, b_mean{}, squares{}, products{};
    for (int at = 0; at < end; at += channels) {
      a_mean += load(a + at) - a_first;
      b_mean += load(b + at) - b_first;
    }
    a_mean = a_first + share * a_mean;
    b_mean = b_first + share * b_mean;
    for (int at = 0; at < end; at += channels) {
      const Pack x = load(a + at) - a_mean, y = load(b + at) - b_mean;
      squares += x * x + y * y;
      products += x * y;
    }
    float* moments = op.moments + (row * RowMoments::kMoments * channels + channel);
    store(moments, a_mean);
    store(moments + channels, b_mean);
    store(moments + 2 * channels, share * squares);
    store(moments + 3 * channels, share * products);
  }
};

template <class Processor>
void run_each(Processor& processor, const Halve& op) {
  for_each(processor, halved(op.shape, op.pooling).packs(), HalvePack{op});
}

template <class Processor>
void run_each(Processor& processor, const UnitDistance& op) {
  for_each_team(processor, op.window.height() * op.window.width(), UnitDistancePixel{op});
}

template <class Processor>
void run_each(Processor& processor, const RowMoments& op) {
  for_each(processor, op.window.height() * (op.window.shape.c / kPack), RowMomentsPack{op});
}

}  // namespace inkmend
