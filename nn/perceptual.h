// Learned distances between images; 0 for equal ones. A constructor throws the reason alone if its weights are wrong.
#pragma once
#include "nn/vgg.h"

namespace inkmend {

// Zhang and others' LPIPS, version 0.1, on VGG. It also needs lin0.model.1.weight to lin4.model.1.weight.
class Lpips {
 public:
  Lpips(Device& device, const NamedTensors& weights, int tile = Vgg::kTile);

  // Empty if a side is shorter than Vgg::kStride.
  std::optional<double> operator()(const ImagePair& images) const;

 private:
  Vgg vgg_;
  std::vector<Buffer> channel_weights_;
};

// Ding and others' DISTS, on images as they are. It also needs alpha and beta.
class Dists {
 public:
  Dists(Device& device, const NamedTensors& weights, int tile = Vgg::kTile);

  double operator()(const ImagePair& images) const;

 private:
  Vgg vgg_;
  std::vector<float> alpha_, beta_;
};

}  // namespace inkmend
