#include "autograd/loss_ops.h"

#include <array>

#include "autograd/channel_sums.h"
#include "autograd/demands.h"
#include "kernels/core/error.h"
#include "kernels/form_loss/form_loss.h"
#include "kernels/masked_l1/masked_l1.h"
#include "kernels/patch_loss/patch_loss.h"
#include "kernels/ssim/ssim.h"

namespace inkmend {
namespace {

void add_pixel_loss(Tape& t, const char* name, double weight, Penalty penalty, const Var& a, const Tensor& b,
                    const Tensor& mask, MaskRule rule) {
  if (weight == 0) return;
  const Shape s = a.shape();
  const Demands demand(t, name);
  demand.image("the page", a.value);
  demand.image("its target", b, s);
  if (mask) demand.image("the mask", mask);
  const int channels = mask ? demand.planes("the page, beside its mask,", a.value, mask.shape.n, mask.shape) : 1;
  const MaskedL1Input in{s.n, s.area(), a.value.floats(), b.floats(), {mask.floats(), rule, channels}, penalty};
  const int chunks = t.recorder().chunks(s.n, s.area(), kMaxChannels, 8);
  const Tensor sums = t.floats(s.n * chunks, 2);
  t.run(MaskedL1Fwd{in, chunks, sums.floats()});
  t.record([=, &t, slope = t.add_loss(sums, weight), kept = std::pair(b, mask)] {
    t.run(MaskedL1Bwd{in, slope.floats(), t.image_gradient(a)});
  });
}

// Where SSIM's forward pass leaves its maps for backward.
Tensor ssim_slopes(Tape& t, const Shape& s) {
  if (s.h < kSsimWindow || s.w < kSsimWindow) fail("the SSIM loss needs train.patch of at least {}", kSsimWindow);
  return t.training() ? t.make({3 * s.n, s.h, s.w, 1}, DType::F32) : Tensor{};
}

}  // namespace

void add_l1_loss(Tape& t, double weight, const Var& a, const Tensor& b, const Tensor& mask, MaskRule rule) {
  add_pixel_loss(t, "add_l1_loss", weight, Penalty::Absolute, a, b, mask, rule);
}

void add_cross_entropy_loss(Tape& t, double weight, const Var& probability, const Tensor& target) {
  add_pixel_loss(t, "add_cross_entropy_loss", weight, Penalty::CrossEntropy, probability, target, {},
                 MaskRule::AsWeights);
}

void add_patch_loss(Tape& t, double weight, const Var& x, Weight bias, int real) {
  if (weight == 0) return;
  const Demands demand(t, "add_patch_loss");
  demand.activation("x", x.value, x.shape().with_channels(kPack));
  demand.weights("the bias", bias, 1);
  constexpr int kPatchesInRow = 8;
  const Verdicts in{x.value.type, x.shape().pixels(), real * x.shape().area(), x.value.dense(), t.values(bias)};
  const int rows = divide_up(in.patches, kPatchesInRow);
  const Tensor sums = t.floats(rows, 2);
  t.run(PatchLossFwd{in, {sums.floats(), rows}});
  t.record([=, &t, slope = t.add_loss(sums, weight)] {
    const Tensor dx = t.make(x.shape());
    t.run(PatchLossBwd{in, slope.floats(), dx.data});
    add_biased_gradient(t, x.gradient, bias, dx);
  });
}

void add_ssim_loss(Tape& t, double weight, const Var& x, const Tensor& y) {
  if (weight == 0) return;
  const Demands demand(t, "add_ssim_loss");
  demand.image("the page", x.value);
  demand.image("its target", y, x.shape());
  const Tensor slopes = ssim_slopes(t, x.shape());
  const SsimInput in{x.shape(), x.value.floats(), y.floats(), slopes.floats()};
  const Tensor sums = t.floats(in.tiles(), 2);
  t.run(SsimFwd{in, sums.floats()});
  t.record([=, &t, slope = t.add_loss(sums, weight), kept = std::pair(y, slopes)] {
    t.run(SsimBwd{in, slope.floats(), t.image_gradient(x)});
  });
}

void add_form_loss(Tape& t, double ssim_weight, double field_weight, const Var& raw, const Tensor& clean,
                   const Tensor& blank, const Tensor& mask) {
  const Demands demand(t, "add_form_loss");
  demand.image("the raw page", raw.value);
  demand.image("the clean page", clean, raw.shape());
  demand.image("the mask", mask, raw.shape());
  if (blank) demand.image("the blank", blank, raw.shape());
  const Tensor maps = ssim_slopes(t, raw.shape());
  const FormLossInput in{
      {raw.shape(), raw.value.floats(), clean.floats(), maps.floats()}, blank.floats(), mask.floats()};
  const int tiles = in.pages.tiles();
  const std::array sums{t.floats(tiles, 2), t.floats(tiles, 2), t.floats(tiles, 2)};
  t.run(FormLossFwd{in, {sums[0].floats(), sums[1].floats(), sums[2].floats()}});
  const std::array slopes{t.add_loss(sums[0], 1), t.add_loss(sums[1], ssim_weight), t.add_loss(sums[2], field_weight)};
  t.record([=, &t, kept = std::array{clean, blank, mask, maps}] {
    t.run(FormLossBwd{in, {slopes[0].floats(), slopes[1].floats(), slopes[2].floats()}, t.image_gradient(raw)});
  });
}

}  // namespace inkmend
