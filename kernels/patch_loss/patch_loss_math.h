#pragma once
#include "kernels/core/activations.h"
#include "kernels/patch_loss/patch_loss.h"

namespace inkmend {
namespace patch_loss {

// The logit of the wrong answer is the patch's logit times this.
INK_FN float towards_error(const Verdicts& in, int patch) { return patch < in.real ? -1.0F : 1.0F; }

template <class T>
INK_FN float error_logit(const Verdicts& in, int patch) {
  return towards_error(in, patch) * (load(static_cast<const T*>(in.x) + patch * kPack)[0] + *in.bias);
}

template <class T>
struct SumRow {
  PatchLossFwd op;

  INK_FN void operator()(int row) const {
    const Range patches = part_of(op.in.patches, op.sums.rows, row);
    float sum = 0;
    for (int patch = patches.begin; patch < patches.end; ++patch) {
      const float z = error_logit<T>(op.in, patch);
      sum += fmaxf(z, 0) + log1pf(expf(-fabsf(z)));
    }
    op.sums.sums[2 * row] = sum;
    op.sums.sums[2 * row + 1] = static_cast<float>(patches.end - patches.begin);
  }
};

template <class T>
struct GradientPack {
  PatchLossBwd op;

  INK_FN void operator()(int patch) const {
    Pack dx{};
    dx[0] = *op.slope * towards_error(op.in, patch) * sigmoid(error_logit<T>(op.in, patch));
    store(static_cast<T*>(op.dx) + patch * kPack, dx);
  }
};

}  // namespace patch_loss

template <class Processor>
void run_each(Processor& processor, const PatchLossFwd& op) {
  with_type(op.in.type, [&]<class T>(T) { for_each(processor, op.sums.rows, patch_loss::SumRow<T>{op}); });
}

template <class Processor>
void run_each(Processor& processor, const PatchLossBwd& op) {
  with_type(op.in.type, [&]<class T>(T) { for_each(processor, op.in.patches, patch_loss::GradientPack<T>{op}); });
}

}  // namespace inkmend
