#include "nn/workload.h"

#include <array>

#include "kernels/attention/attention.h"
#include "kernels/conv/conv.h"
#include "kernels/core/program.h"
#include "kernels/core/random.h"
#include "kernels/depthwise/depthwise.h"
#include "kernels/gemm/gemm.h"
#include "kernels/head/head.h"
#include "nn/network.h"

namespace inkmend {
namespace {

// Finds the model's own tensors behind the addresses that launches read.
struct Weights {
  const ParameterLayout& layout;
  const float* origin;

  // How many of the `count` floats at `address` are neither padding nor a bias. None are at the address of an
  // activation.
  int64_t real(const void* address, int64_t count) const {
    const auto first = (reinterpret_cast<intptr_t>(address) - reinterpret_cast<intptr_t>(origin)) / 4;
    int64_t sum = 0;
    for (const NamedView& view : layout.views) {
      if (view.shape.size() == 1 || view.offset < first || view.offset >= first + count) continue;
      sum += view.count();
    }
    return sum;
  }
};

int64_t flops_of(const Launch& launch, const Weights& weights) {
  if (const auto* op = op_of<Conv>(launch)) {
    const int64_t held = op->shape.weights();
    return launch.cost.flops / held * weights.real(op->w, held);
  }
  if (const auto* op = op_of<Gemm>(launch)) {
    const int64_t held = int64_t{op->n} * op->k, real = weights.real(op->b.data, held);
    return real > 0 ? launch.cost.flops / held * real : launch.cost.flops;
  }
  if (const auto* op = op_of<Depthwise>(launch)) {
    const int64_t taps = weight_rows(op->stencil) - bias_rows(op->stencil);
    return 2 * weights.real(op->weights, taps * op->shape.c) * op->shape.pixels();
  }
  if (const auto* op = op_of<HeadFwd>(launch)) return 2 * op->shape.size();
  return launch.cost.flops;
}

// Around its softmax, attention launches q·kᵀ of all channels, a fold and one product with v. Unfolded, these are
// q·kᵀ and A·v within each head, and project_out.
int64_t unfolding(std::span<const Launch> launches, size_t softmax, int heads) {
  const int64_t gram = launches[softmax - 1].cost.flops;
  const int64_t launched = gram + launches[softmax + 1].cost.flops + launches[softmax + 2].cost.flops;
  return 2 * gram / heads + gram - launched;
}

}  // namespace

std::vector<Launch> restoring_launches(Device& device, const Network& network, const FlatBuffers& weights, int height,
                                       int width) {
  Recorder recorder(device);
  Tape t(recorder, weights);
  network.restore(
      t, {.images = 1, .degraded = t.make({network.signature().input_planes(), height, width, 1}, DType::F32)});
  return recorder.take_launches();
}

Arithmetic count_arithmetic(const ModelSpec& spec, int side) {
  ParameterLayout layout;
  const std::unique_ptr<Network> network = build_network(spec, layout);
  if (!network->signature().trained) return {};
  Device cpu(DeviceKind::Cpu, DType::F32);
  float origin = 0;  // stands for the weights, which are never read
  const std::vector<Launch> launches = restoring_launches(cpu, *network, {.weights = &origin}, side, side);
  int64_t flops = 0;
  for (size_t i = 0; i < launches.size(); ++i) {
    flops += flops_of(launches[i], {layout, &origin});
    if (const auto* op = op_of<AttentionFwd>(launches[i])) flops += unfolding(launches, i, op->state.heads);
  }
  return {layout.count(), flops};
}

PagePool noise_pages(Device& device, const Signature& signature, int patch) {
  const int side = patch + std::min(patch, 256);
  std::array<std::vector<uint8_t>, 4> pixels;
  const auto page = [&](int role, int channels) {
    pixels[role].resize(size_t{1} * side * side * channels);
    for (size_t i = 0; i < pixels[role].size(); ++i) pixels[role][i] = mix(role, i);
    return PageView{pixels[role].data(), side, side, channels};
  };
  const int form = signature.needs_form ? 1 : 0;
  const Example example{page(0, signature.input_channels), page(1, signature.output_channels), page(2, form),
                        page(3, form)};
  return {device, {&example, 1}};
}

int64_t training_bytes(const Model& model, const Trainer& trainer) {
  const int64_t a_parameter = 4 * sizeof(float) + (model.device().precision() == DType::BF16 ? sizeof(Bf16) : 0);
  return trainer.program().arena_bytes() + a_parameter * model.parameters().size();
}

}  // namespace inkmend
