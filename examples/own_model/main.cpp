// Defines a small network and trains it to clean a noisy ruled page, on a GPU if there is one.
#include <iostream>
#include <random>

#include "autograd/activation_ops.h"
#include "autograd/image_ops.h"
#include "autograd/linear_ops.h"
#include "autograd/loss_ops.h"
#include "nn/layers.h"
#include "nn/network.h"
#include "nn/trainer.h"
using namespace inkmend;

struct Denoiser : Network {
  Weight first, last;
  Denoiser(const Scope& scope, const Settings& /*settings*/)
      : first(conv_weight(scope / "first", 1, 16, 3)), last(conv_weight(scope / "last", 16, 1, 3)) {}
  Signature signature() const override { return {}; }  // grey in, grey out
  Var restore(Tape& t, const Batch& batch) const override {
    const Var features = gelu(t, conv(t, interleave(t, batch.images, batch.degraded), first, 3));
    return add_to_image(t, batch.degraded, conv(t, features, last, 3));
  }
  void add_loss(Tape& t, const Batch& batch) const override { add_l1_loss(t, 1, restore(t, batch), batch.clean); }
};

int main() {
  constexpr int kSide = 128;
  std::vector<uint8_t> clean, noisy;
  std::minstd_rand random(1);
  for (int i = 0; i < kSide * kSide; ++i) {
    clean.push_back(i / kSide % 8 == 0 ? 40 : 215);
    noisy.push_back(static_cast<uint8_t>(clean.back() - 40 + random() % 81));
  }
  Device device;
  const PagePool pages(device, {{Example{{noisy.data(), kSide, kSide, 1}, {clean.data(), kSide, kSide, 1}}}});
  Model model(device, {.name = "denoiser", .settings = {}}, /*seed=*/1, construct<Denoiser>);
  Trainer trainer(model, pages, {.batch = 8, .patch = 32, .rates = cosine_rates(1e-2, 300)});
  const std::vector<StepRecord> steps = trainer.advance(300);
  std::cout << "loss " << steps.front().loss << " to " << steps.back().loss << " on " << device.description() << '\n';
}
