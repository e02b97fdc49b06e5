// The layers that DocRestormer adds around Restormer's blocks.
#pragma once
#include "autograd/tape.h"
#include "nn/parameters.h"

namespace inkmend {

// DCLE: x + project(gelu(deform(x, offset(x)))).
class DeformableEnhancer {
 public:
  DeformableEnhancer(const Scope& scope, int channels);

  Var operator()(Tape& t, const Var& x) const;

 private:
  Weight offset_, offset_bias_, deform_, project_;
};

// SAPM: lets the stroke prior scale and shift a stage's input, and gate the heads of its blocks.
class Adapter {
 public:
  struct Adapted {
    Var x, gate;
  };

  Adapter(const Scope& scope, int channels, int heads);

  Adapted operator()(Tape& t, const Var& x, const Var& prior, float alpha) const;

 private:
  std::string name_;
  Weight embed_, embed_bias_, affine_, affine_bias_, gate_;
};

}  // namespace inkmend
