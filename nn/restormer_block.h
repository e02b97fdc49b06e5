// x += attn(norm1(x)); x += ffn(norm2(x)).
#pragma once
#include "autograd/attention_ops.h"
#include "nn/parameters.h"

namespace inkmend {

struct BlockStyle {
  bool directional, multiscale;
};

class RestormerBlock {
 public:
  RestormerBlock(const Scope& scope, int channels, int heads, BlockStyle style);

  // `gate` is empty, or multiplies each head.
  Var operator()(Tape& t, Var x, const Var& gate) const;

 private:
  std::string name_;
  Weight norm1_, qkv_;
  AttentionWeights attention_;
  Weight norm2_, project_in_, project_out_;
  Filter gate_filter_;
};

}  // namespace inkmend
