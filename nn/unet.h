// The U-Net, which is a model by itself and a part of others.
#pragma once
#include "autograd/norm_ops.h"
#include "nn/layers.h"
#include "nn/network.h"

namespace inkmend {

class UNet {
 public:
  UNet(const Scope& scope, int inputs, int width, int depth);

  int side_multiple() const { return 1 << up_.size(); }
  // From interleaved inputs to a grey image.
  Var operator()(Tape& t, Var x) const;

 private:
  struct Block {
    std::string name;
    Weight conv1, norm1, conv2, norm2;

    Block(const Scope& scope, int inputs, int outputs);
    Normalised operator()(Tape& t, Var x, bool pool = false, const Tensor& into = {}) const;
  };

  int width_;
  std::string head_name_;
  std::vector<Block> encoder_, decoder_;
  std::vector<UpWeights> up_;
  Weight head_;
};

}  // namespace inkmend
