#include "autograd/loss_ops.h"

#include "kernels/core/error.h"
#include "kernels/masked_l1/masked_l1.h"
#include "kernels/ssim/ssim.h"

namespace inkmend {
namespace {

void add_pixel_loss(Tape& t, double weight, Penalty penalty, const Var& a, const Tensor& b, const Tensor& mask,
                    MaskRule rule) {
  if (weight == 0) return;
  const Shape s = a.shape();
  const MaskedL1Input in{
      s.n, s.area(), a.value.floats(), b.floats(), {mask.floats(), rule, mask ? s.n / mask.shape.n : 1}, penalty};
  const int chunks = t.recorder().chunks(s.n, s.area(), kMaxChannels, 8);
  const Tensor sums = t.floats(s.n * chunks, 2);
  t.run(MaskedL1Fwd{in, chunks, sums.floats()});
  t.add_loss(sums, weight, [=, &t, kept = std::pair(b, mask)](const float* slope) {
    t.run(MaskedL1Bwd{in, slope, t.image_gradient(a)});
  });
}

}  // namespace

void add_l1_loss(Tape& t, double weight, const Var& a, const Tensor& b, const Tensor& mask, MaskRule rule) {
  add_pixel_loss(t, weight, Penalty::Absolute, a, b, mask, rule);
}

void add_cross_entropy_loss(Tape& t, double weight, const Var& probability, const Tensor& target) {
  add_pixel_loss(t, weight, Penalty::CrossEntropy, probability, target, {}, MaskRule::AsWeights);
}

void add_ssim_loss(Tape& t, double weight, const Var& x, const Tensor& y) {
  if (weight == 0) return;
  const Shape s = x.shape();
  if (s.h < kSsimWindow || s.w < kSsimWindow) fail("the SSIM loss needs train.patch of at least {}", kSsimWindow);
  const Tensor slopes = t.training() ? t.make({3 * s.n, s.h, s.w, 1}, DType::F32) : Tensor{};
  const SsimInput in{s, x.value.floats(), y.floats(), slopes.floats()};
  const Tensor sums = t.floats(in.tiles(), 2);
  t.run(SsimFwd{in, sums.floats()});
  t.add_loss(sums, weight, [=, &t, kept = std::pair(y, slopes)](const float* slope) {
    t.run(SsimBwd{in, slope, t.image_gradient(x)});
  });
}

}  // namespace inkmend
