// VGG-16's features of two images, in float32 at any precision of the device. Large images go through in tiles that
// overlap by the network's reach, so the features are those of the whole.
#pragma once
#include <array>

#include "autograd/tape.h"
#include "kernels/features/features.h"
#include "nn/named_tensors.h"

namespace inkmend {

struct ImagePair {
  int height, width, channels;  // 1, or 3 for RGB
  std::span<const float> a, b;  // [height, width, channels], from 0 to 1
};

// The values of the tensor, if it has that shape and they are finite. Errors give the reason alone.
const std::vector<float>& values_of(const NamedTensors& tensors, const std::string& name,
                                    const std::vector<int64_t>& shape);

class Vgg {
 public:
  // Stage 0 is the standardised image, padded to a pack. The others end at relu1_2, 2_2, 3_3, 4_3 and 5_3.
  static constexpr std::array<int, 6> kChannels{3, 64, 128, 256, 512, 512};
  static constexpr std::array<float, 3> kMean{0.485F, 0.456F, 0.406F}, kDeviation{0.229F, 0.224F, 0.225F};
  static constexpr int kStride = 16;  // of the last stage
  static constexpr int kTile = 1024;  // the longest side, which needs 1 GiB

  // Records what is wanted of a stage's features, if anything. The windows of all tiles cover each pixel once.
  using Reduce = std::function<Tensor(Tape&, int stage, const FeatureWindow&)>;
  // Gets the values of that.
  using Collect = std::function<void(int stage, const FeatureWindow&, const std::vector<float>&)>;

  // `weights` are named as in torchvision, from features.0.weight on.
  Vgg(Device& device, const NamedTensors& weights, Pooling pooling, int tile = kTile);

  void run(const ImagePair& images, const Reduce& reduce, const Collect& collect) const;

 private:
  struct Layer {
    Buffer weight, bias;
  };
  // Along one side: the pixels that a tile holds, and those that it answers for.
  struct Span {
    Range held, own;
  };

  std::vector<Span> spans(int length) const;
  Tensor stage(Tape& t, int index, Tensor x) const;
  void run_tile(const ImagePair& images, Span rows, Span columns, const Reduce& reduce, const Collect& collect) const;

  Device& device_;
  Pooling pooling_;
  int tile_;
  std::array<std::vector<Layer>, kChannels.size()> stages_;
};

}  // namespace inkmend
