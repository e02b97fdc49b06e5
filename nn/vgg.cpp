#include "nn/vgg.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "kernels/activation/activation.h"
#include "kernels/conv/conv.h"
#include "kernels/core/error.h"
#include "kernels/core/program.h"

namespace inkmend {
namespace {

constexpr std::array<int, 6> kLayers{0, 2, 2, 3, 3, 3};
constexpr int kTaps = 9;
// The last stage sees 90 pixels past its own, and 105 with L2 pooling.
constexpr int kOverlap = 7 * Vgg::kStride;

// From [outputs, inputs, 3, 3] to [outputs, 3, 3, padded inputs].
std::vector<float> channels_last(const std::vector<float>& weights, int outputs, int inputs) {
  const int padded = pad_to_pack(inputs);
  std::vector<float> moved(static_cast<size_t>(outputs) * kTaps * padded);
  for (int i = 0; i < std::ssize(weights); ++i) {
    moved[(i / kTaps / inputs * kTaps + i % kTaps) * padded + i / kTaps % inputs] = weights[i];
  }
  return moved;
}

std::vector<float> standardised(const ImagePair& images, Range rows, Range columns) {
  std::vector<float> packed;
  packed.reserve(size_t{2} * (rows.end - rows.begin) * (columns.end - columns.begin) * kPack);
  for (const std::span<const float> image : {images.a, images.b}) {
    for (int64_t y = rows.begin; y < rows.end; ++y) {
      for (int x = columns.begin; x < columns.end; ++x) {
        const float* pixel = &image[(y * images.width + x) * images.channels];
        for (int c = 0; c < kPack; ++c) {
          packed.push_back(c < 3 ? (pixel[c % images.channels] - Vgg::kMean[c]) / Vgg::kDeviation[c] : 0);
        }
      }
    }
  }
  return packed;
}

}  // namespace

const std::vector<float>& values_of(const NamedTensors& tensors, const std::string& name,
                                    const std::vector<int64_t>& shape) {
  const auto found = tensors.find(name);
  if (found == tensors.end() || found->second.shape != shape) {
    fail("it has no tensor {} of shape [{}]", name, fmt::join(shape, ", "));
  }
  const std::vector<float>& values = found->second.values;
  if (!std::all_of(values.begin(), values.end(), [](float value) { return std::isfinite(value); })) {
    fail("its tensor {} is not finite", name);
  }
  return values;
}

Vgg::Vgg(Device& device, const NamedTensors& weights, Pooling pooling, int tile)
    : device_(device), pooling_(pooling), tile_(tile) {
  if (tile % kStride != 0 || tile <= 2 * kOverlap) fail("a tile of {} does not suit VGG", tile);
  // torchvision's numbers count the ReLUs and the poolings too.
  for (int index = 1, number = 0; index < std::ssize(stages_); ++index, ++number) {
    for (int layer = 0; layer < kLayers[index]; ++layer, number += 2) {
      const int inputs = kChannels[layer == 0 ? index - 1 : index], outputs = kChannels[index];
      const std::string name = fmt::format("features.{}.", number);
      const std::vector<float>& weight = values_of(weights, name + "weight", {outputs, inputs, 3, 3});
      Buffer bias = device.upload(values_of(weights, name + "bias", {outputs}));
      stages_[index].push_back({device.upload(channels_last(weight, outputs, inputs)), std::move(bias)});
    }
  }
}

std::vector<Vgg::Span> Vgg::spans(int length) const {
  std::vector<Span> spans;
  for (int begin = 0; begin < length; begin = spans.back().own.end) {
    const int first = std::max(0, begin - kOverlap), last = std::min(length, first + tile_);
    spans.push_back({{first, last}, {begin, last == length ? length : last - kOverlap}});
  }
  return spans;
}

Tensor Vgg::stage(Tape& t, int index, Tensor x) const {
  if (index > 1) {
    const Tensor pooled = t.make(halved(x.shape, pooling_), DType::F32);
    t.run(Halve{pooling_, x.shape, x.floats(), pooled.floats()});
    x = pooled;
  }
  for (const Layer& layer : stages_[index]) {
    const Tensor y = t.make(x.shape.with_channels(kChannels[index]), DType::F32);
    t.run(Conv{{ConvPass::Forward, DType::F32, x.shape, y.shape.c, 3}, x.dense(), layer.weight.get(), y.dense()});
    const auto* bias = reinterpret_cast<const float*>(layer.bias.get());
    t.run(Activate{Activation::Relu, DType::F32, y.shape, y.dense(), bias, nullptr, y.dense()});
    x = y;
  }
  return x;
}

void Vgg::run_tile(const ImagePair& images, Span rows, Span columns, const Reduce& reduce,
                   const Collect& collect) const {
  const Buffer input = device_.upload(standardised(images, rows.held, columns.held));
  const Shape shape{2, rows.held.end - rows.held.begin, columns.held.end - columns.held.begin, kPack};
  std::array<FeatureWindow, kChannels.size()> windows{};
  std::array<Tensor, kChannels.size()> results;
  const auto record = [&](Recorder& recorder) {
    Tape t(recorder, {});
    Tensor x = Tensor::over(input.get(), shape);
    for (int index = 0; index < std::ssize(results); ++index) {
      x = stage(t, index, std::move(x));
      const auto own = [stride = 1 << std::max(0, index - 1)](Span span, int size) {
        const int end = span.own.end == span.held.end ? size : (span.own.end - span.held.begin) / stride;
        return Range{(span.own.begin - span.held.begin) / stride, end};
      };
      windows[index] = {x.floats(), x.shape, own(rows, x.shape.h), own(columns, x.shape.w)};
      results[index] = reduce(t, index, windows[index]);
    }
    for (Tensor& result : results) result.memory = nullptr;
  };
  const Program program(device_, record, "free some memory, or leave out lpips and dists");
  program.run();
  for (int index = 0; index < std::ssize(results); ++index) {
    const Tensor& result = results[index];
    if (result) collect(index, windows[index], device_.download<float>(result.data, result.shape.size()));
  }
}

void Vgg::run(const ImagePair& images, const Reduce& reduce, const Collect& collect) const {
  const int64_t size = int64_t{images.height} * images.width * images.channels;
  if ((images.channels != 1 && images.channels != 3) || std::ssize(images.a) != size || std::ssize(images.b) != size) {
    fail("VGG compares grey or RGB images of one size");
  }
  for (const Span rows : spans(images.height)) {
    for (const Span columns : spans(images.width)) run_tile(images, rows, columns, reduce, collect);
  }
}

}  // namespace inkmend
