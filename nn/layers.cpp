#include "nn/layers.h"

#include "kernels/core/error.h"
#include "kernels/core/op.h"

namespace inkmend {
namespace {

// Padding would change a norm's statistics, and the other layers keep several tensors in one run.
void require_whole_packs(const Scope& scope, int channels) {
  if (channels % kPack != 0) fail("{} has {} channels, but needs a multiple of {}", scope.path(), channels, kPack);
}

}  // namespace

Weight conv_weight(const Scope& scope, int inputs, int outputs, int size, std::optional<Initial> initial) {
  const int64_t padded = pad_to_pack(inputs), taps = int64_t{size} * size;
  Weight weight = scope.reserve(pad_to_pack(outputs) * taps * padded);
  weight.columns = static_cast<int>(taps * padded);
  scope.name("weight", {outputs, inputs, size, size}, weight.offset,
             initial.value_or(Initial::for_fan_in(inputs * taps)),
             {{outputs, taps * padded}, {inputs, 1}, {taps, padded}});
  return weight;
}

Weight bias_weight(const Scope& scope, int channels, Initial initial) {
  const Weight bias = scope.reserve(channels);
  scope.name("bias", {channels}, bias.offset, initial);
  return bias;
}

Weight norm_weights(const Scope& scope, int channels) {
  require_whole_packs(scope, channels);
  const Weight both = scope.reserve(2 * channels);
  scope.name("weight", {channels}, both.offset, {.centre = 1});
  scope.name("bias", {channels}, both.offset + channels, {});
  return both;
}

Weight head_weights(const Scope& scope, int channels) {
  require_whole_packs(scope, channels);
  const Weight both = scope.reserve(channels + 1);
  scope.name("weight", {1, channels, 1, 1}, both.offset, Initial::for_fan_in(channels));
  scope.name("bias", {1}, both.offset + channels, Initial::for_fan_in(channels));
  return both;
}

UpWeights up_weights(const Scope& scope, int inputs, int outputs) {
  require_whole_packs(scope, inputs);
  require_whole_packs(scope, outputs);
  const int64_t columns = 4 * outputs;  // which is also the fan-in that PyTorch takes for a transposed convolution
  UpWeights up{scope.reserve(columns * inputs), scope.reserve(outputs), scope.path()};
  up.matrix.columns = inputs;
  scope.name("weight", {inputs, outputs, 2, 2}, up.matrix.offset, Initial::for_fan_in(columns),
             {{inputs, 1}, {columns, inputs}});
  scope.name("bias", {outputs}, up.bias.offset, Initial::for_fan_in(columns));
  return up;
}

}  // namespace inkmend
