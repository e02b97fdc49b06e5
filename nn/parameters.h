// A model's parameters: laid out as kernels want them, and named and shaped as model files hold them.
#pragma once
#include <string>
#include <vector>

#include "autograd/flat_buffers.h"
#include "kernels/core/device.h"
#include "nn/named_tensors.h"

namespace inkmend {

inline constexpr int64_t kMaxParameters = 1'000'000'000;

// Initial values are uniform in centre ± spread.
struct Initial {
  float centre = 0, spread = 0;

  // PyTorch's default for the weight and the bias of a convolution or a linear layer.
  static Initial for_fan_in(int64_t fan_in);
};

// Walking a file's tensor in order takes `extent` steps of `stride` floats through the flat buffer, axis within axis.
struct Axis {
  int64_t extent, stride;
};

struct NamedView {
  std::string name;
  std::vector<int64_t> shape;
  int64_t offset;
  std::vector<Axis> axes;
  Initial initial;

  int64_t count() const;
};

// Floats that no view covers are padding. They start at zero, get no gradient, and so stay zero.
struct ParameterLayout {
  std::vector<NamedView> views;
  int64_t size = 0;
  Weight adversary{};  // the last run, if it belongs to a second network that only training uses

  // Without the adversary's.
  int64_t count() const;
  NamedTensors initial_values(uint64_t seed) const;
  // Throws if padding has been trained, since the tensors would lack that.
  NamedTensors unflatten(std::vector<float> flat) const;
  // Throws unless `tensors` are exactly the named ones, and finite.
  std::vector<float> flatten(const NamedTensors& tensors) const;
};

// Where a layer declares its parameters, under a prefix such as "enc.0.".
class Scope {
 public:
  explicit Scope(ParameterLayout& layout, std::string prefix = "") : layout_(layout), prefix_(std::move(prefix)) {}

  Scope operator/(const std::string& name) const { return Scope(layout_, prefix_ + name + "."); }
  Scope operator/(int index) const { return *this / std::to_string(index); }

  // The prefix without its last dot, which also names the layer in profiles.
  std::string path() const { return prefix_.substr(0, prefix_.size() - 1); }

  Weight reserve(int64_t count) const;
  // Gives all that has been reserved, from `first` on, to the adversary. Nothing may be reserved afterwards.
  Weight adversary_from(Weight first) const;
  // Without axes, the tensor is contiguous.
  void name(const std::string& name, std::vector<int64_t> shape, int64_t offset, Initial initial,
            std::vector<Axis> axes = {}) const;

 private:
  ParameterLayout& layout_;
  std::string prefix_;
};

// The weights on a device.
class Parameters {
 public:
  Parameters(Device& device, ParameterLayout layout);

  const ParameterLayout& layout() const { return layout_; }
  int size() const { return static_cast<int>(layout_.size); }
  FlatBuffers buffers(const Buffer& gradients = {}) const;

  NamedTensors weights() const { return read(weights_); }
  void set_weights(const NamedTensors& weights);

  // For other buffers of the same layout: gradients and moments.
  Buffer zeros() const;
  NamedTensors read(const Buffer& buffer) const;
  void write(const Buffer& buffer, const NamedTensors& tensors) const;

 private:
  Device& device_;
  ParameterLayout layout_;
  Buffer weights_, rounded_weights_;
};

}  // namespace inkmend
