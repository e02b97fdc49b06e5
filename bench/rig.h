// Runs a few operations forwards and backwards. Whatever is differentiable, activations too, is a leaf in one flat
// buffer, so that one comparison, one gradient check and one timer serve every operation.
#pragma once
#include <concepts>

#include "autograd/tape.h"
#include "bench/compare.h"
#include "kernels/core/program.h"

namespace inkmend {
inline namespace rigging {

// Seeded values in centre ± spread that bf16 holds exactly, so that both precisions get the same inputs.
struct Noise {
  uint64_t seed;
  float centre = 0, spread = 1;

  float operator()(int64_t index) const;
};

Floats noise(int64_t count, uint64_t seed, float centre = 0, float spread = 1);

// A tensor's contents: a list, or a function of the index, which is not called until the memory is known to be there.
class Values {
 public:
  Values() = default;
  Values(Floats list) : list_(std::move(list)) {}
  Values(std::initializer_list<float> list) : list_(list) {}
  template <std::invocable<int64_t> Function>
  Values(Function at) : at_(std::move(at)) {}

  bool empty() const { return list_.empty() && !at_; }
  Floats draw(int64_t count) const;

 private:
  Floats list_;
  std::function<float(int64_t)> at_;
};

struct Computed {
  std::vector<Floats> leaves, gradients, outputs, seeds;
  float loss = 0;

  // What the gradients are of: the loss, plus each output times the gradient that it was seeded with.
  double objective() const;
};

enum class Passes { Both, Forward };

class Rig {
 public:
  using Build = std::function<void(Rig&, Tape&)>;

  // Only plans.
  Rig(Device& device, Build build, Passes passes = Passes::Both);

  // `leaves`, if given, replace the values that `build` asks for.
  Computed run(const std::vector<Floats>& leaves = {});
  static Computed run(Device& device, const Build& build, const std::vector<Floats>& leaves = {});

  // One direction's launches, without the rig's own conversions. After run(), they can be repeated at will.
  std::vector<Launch> launches(bool backward) const;
  bool has_activations() const { return pass_.has_activations; }

  // Empty values stand for noise: in [0, 1] for an image, and in [-1, 1] otherwise.
  Weight weight(int count, Values values = {});
  Var activation(Shape shape, Values values = {});
  Var image(Shape shape, Values values = {});
  Tensor constant(Shape shape, Values values = {});
  // Call it after all the operations.
  void output(const Var& result, Values gradient = {});

 private:
  struct Input {
    int64_t count;
    Values values;
    int offset = 0;     // of a leaf, in the flat buffer
    bool seed = false;  // whether a constant is an output's gradient
  };

  void record(Recorder& recorder);
  void require_memory() const;
  void upload(const std::vector<Floats>& leaves, Computed& outcome);
  Var leaf(Shape shape, DType type, Values values);
  Tensor converted(const Tensor& from, DType type);
  Values or_noise(Values values, bool image);

  Device& device_;
  Build build_;
  Passes passes_;
  Tape* tape_ = nullptr;
  int capacity_ = 0;       // of the flat buffer, once the first pass has found it
  Buffer flat_, rounded_;  // flat_ holds the leaves, then their gradients
  std::vector<Buffer> constants_;
  struct Pass {
    std::vector<Input> leaves, constants;
    std::vector<Tensor> outputs;
    const float* loss = nullptr;
    uint64_t draws = 0;
    int size = 0;
    bool has_activations = false;
  } pass_;
  std::vector<Launch> planned_;
  std::optional<Program> program_;
};

}  // namespace rigging
}  // namespace inkmend
