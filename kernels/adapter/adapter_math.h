#pragma once
#include "kernels/adapter/adapter.h"
#include "kernels/core/activations.h"

namespace inkmend {
namespace adapter {

template <class Visit>
INK_FN void each_in_square(const PoolImage& op, int pixel, const Visit& visit) {
  const int width = op.shape.w * op.factor, corner = (pixel / op.shape.w * width + pixel % op.shape.w) * op.factor;
  for (int y = 0; y < op.factor; ++y) {
    for (int x = 0; x < op.factor; ++x) visit(corner + y * width + x, 1.0F / static_cast<float>(op.factor * op.factor));
  }
}

template <class T>
struct PoolPixel {
  PoolImage op;

  INK_FN void operator()(int pixel) const {
    float mean = 0;
    each_in_square(op, pixel, [&](int i, float share) { mean += share * op.image[i]; });
    store(static_cast<T*>(op.pooled) + pixel * kPack, Pack{mean});
  }
};

template <class T>
struct PoolGradientPixel {
  PoolImageBwd op;

  INK_FN void operator()(int pixel) const {
    const float dy = load(static_cast<const T*>(op.forward.pooled) + pixel * kPack)[0];
    float* to = op.dimage.data;
    each_in_square(op.forward, pixel, [&](int i, float share) { to[i] = (op.dimage.add ? to[i] : 0) + share * dy; });
  }
};

template <class T, bool kBackward>
struct ModulatePack {
  Modulate op;

  INK_FN void operator()(int pack) const {
    const int c = op.shape.c, i = pack * kPack, channel = i % c, scale = 2 * i - channel;
    const T* affine = static_cast<const T*>(op.affine);
    const Pack x = load(static_cast<const T*>(op.x) + i);
    const Pack bent = hyperbolic_tangent(load(affine + scale) + load(op.bias + channel)), gain = 1.0F + op.alpha * bent;
    if (!kBackward) {
      const Pack shift = load(affine + scale + c) + load(op.bias + c + channel);
      return store(static_cast<T*>(op.y) + i, x * gain + op.alpha * shift);
    }
    const Pack dy = load(op.dy.at<T>(i / c, channel));
    store(static_cast<T*>(op.y) + i, dy * gain);
    store(static_cast<T*>(op.daffine) + scale, op.alpha * dy * x * (1.0F - bent * bent));
    store(static_cast<T*>(op.daffine) + scale + c, op.alpha * dy);
  }
};

INK_FN Pack bent_logits(const HeadGate& op, const float* means, int head) {
  Pack logits = load(op.weights + kEmbeddingChannels * op.padded_heads + head);
  INK_UNROLL for (int c = 0; c < kEmbeddingChannels; ++c) logits +=
      means[c] * load(op.weights + c * op.padded_heads + head);
  return hyperbolic_tangent(logits);
}

struct GateOfImage {
  HeadGate op;

  template <class Team>
  INK_FN void operator()(int image, const Team& team) const {
    Pack sums[kEmbeddingChannels / kPack] = {};
    for (int chunk = team.lane; chunk < op.chunks; chunk += team.size) {
      const float* row = op.channel_sums + (image * op.chunks + chunk) * kEmbeddingChannels;
      INK_UNROLL for (int k = 0; k < kEmbeddingChannels / kPack; ++k) sums[k] += load(row + k * kPack);
    }
    float means[kEmbeddingChannels];
    INK_UNROLL for (int c = 0; c < kEmbeddingChannels; ++c) {
      means[c] = team.sum(sums[c / kPack][c % kPack]) / static_cast<float>(op.shape.area());
      if (team.lane == 0) op.means[image * kEmbeddingChannels + c] = means[c];
    }
    for (int head = team.lane * kPack; head < op.padded_heads; head += team.size * kPack) {
      store(op.gate + image * op.padded_heads + head, 1.0F + op.alpha * bent_logits(op, means, head));
    }
  }
};

// One item is a row of the weights, the bias being the last, for one image.
struct GateGradientRow {
  HeadGateBwd op;

  INK_FN void operator()(int i) const {
    const HeadGate& f = op.forward;
    const int image = i / (kEmbeddingChannels + 1), c = i % (kEmbeddingChannels + 1);
    const float* means = f.means + image * kEmbeddingChannels;
    float dmean = 0;
    for (int head = 0; head < f.padded_heads; head += kPack) {
      const Pack bent = bent_logits(f, means, head);
      const Pack dlogits = f.alpha * load(op.dgate + image * f.padded_heads + head) * (1.0F - bent * bent);
      store(op.dweights + i * f.padded_heads + head, dlogits * (c < kEmbeddingChannels ? means[c] : 1.0F));
      dmean += total(dlogits * load(f.weights + c * f.padded_heads + head));
    }
    if (c < kEmbeddingChannels) op.dmeans[image * kEmbeddingChannels + c] = dmean / static_cast<float>(f.shape.area());
  }
};

template <class T>
struct SpreadMeanPack {
  HeadGateBwd op;

  INK_FN void operator()(int pack) const {
    const int i = pack * kPack, image = i / kEmbeddingChannels / op.forward.shape.area();
    store(static_cast<T*>(op.de) + i, load(op.dmeans + image * kEmbeddingChannels + i % kEmbeddingChannels));
  }
};

}  // namespace adapter

template <class Processor>
void run_each(Processor& processor, const PoolImage& op) {
  with_type(op.type, [&]<class T>(T) { for_each(processor, op.shape.pixels(), adapter::PoolPixel<T>{op}); });
}

template <class Processor>
void run_each(Processor& processor, const PoolImageBwd& op) {
  const PoolImage& f = op.forward;
  with_type(f.type, [&]<class T>(T) { for_each(processor, f.shape.pixels(), adapter::PoolGradientPixel<T>{op}); });
}

template <class Processor>
void run_each(Processor& processor, const Modulate& op) {
  with_type(op.type, [&]<class T>(T) {
    if (op.dy.data) return for_each(processor, op.shape.packs(), adapter::ModulatePack<T, true>{op});
    for_each(processor, op.shape.packs(), adapter::ModulatePack<T, false>{op});
  });
}

template <class Processor>
void run_each(Processor& processor, const HeadGate& op) {
  for_each_team(processor, op.shape.n, adapter::GateOfImage{op});
}

template <class Processor>
void run_each(Processor& processor, const HeadGateBwd& op) {
  const Shape& s = op.forward.shape;
  for_each(processor, s.n * (kEmbeddingChannels + 1), adapter::GateGradientRow{op});
  with_type(op.type, [&]<class T>(T) { for_each(processor, s.packs(), adapter::SpreadMeanPack<T>{op}); });
}

}  // namespace inkmend
