// Template fusion and the hybrid method's three terms, riding on SSIM's tiles: one pass each way, and the fused page is
// never stored. The terms are L1(fused, clean) off the printed structure, 1 − SSIM(fused, clean), and L1(raw, clean) in
// the fields. Layout: float32 planes.
#pragma once
#include "kernels/ssim/ssim.h"

namespace inkmend {

constexpr int kFormTerms = 3;

struct FormLossInput {
  SsimInput pages;     // x is the network's raw output, and y the clean page
  const float* blank;  // null turns fusion off
  const float* mask;

  int64_t more_bytes() const { return (blank ? 8 : 4) * pages.shape.size(); }
};

// Each term's numerator and denominator, by tiles.
// Bytes: SSIM's, and the blank and the mask read.
struct FormLossFwd {
  static const char* name() { return "form_loss"; }
  FormLossInput in;
  float* sums[kFormTerms];  // each [tiles, 2], for AddLossTerm

  Cost cost() const {
    const Cost ssim = SsimFwd{in.pages, nullptr}.cost();
    return {ssim.bytes + in.more_bytes() + 8 * (kFormTerms - 1) * in.pages.tiles(), ssim.flops};
  }
};
void run(Cpu& cpu, const FormLossFwd& op);
void run(Cuda& gpu, const FormLossFwd& op);

// draw (+)= Σ over the terms of slope · the derivative of the numerator by the raw output.
// Bytes: those of SSIM's backward pass, and the blank and the mask read.
struct FormLossBwd {
  static const char* name() { return "form_loss_bwd"; }
  FormLossInput in;
  const float* slopes[kFormTerms];
  ImageGradient draw;

  Cost cost() const {
    const Cost ssim = SsimBwd{in.pages, nullptr, draw}.cost();
    return {ssim.bytes + in.more_bytes() + 4 * (kFormTerms - 1), ssim.flops};
  }
};
void run(Cpu& cpu, const FormLossBwd& op);
void run(Cuda& gpu, const FormLossBwd& op);

}  // namespace inkmend
