// Runs a few operations forwards and backwards. Whatever is differentiable, activations too, is a leaf in one flat
// buffer, so that one comparison and one gradient check serve every operation.
#pragma once
#include "autograd/tape.h"
#include "tests/engine/support/compare.h"

namespace inkmend {

// Seeded values in centre ± spread that bf16 holds exactly, so that both precisions get the same inputs.
Floats noise(int64_t count, uint64_t seed, float centre = 0, float spread = 1);

struct Outcome {
  std::vector<Floats> leaves, gradients, outputs, seeds;
  float loss = 0;

  // What the gradients are of: the loss, plus each output times the gradient that it was seeded with.
  double objective() const;
};

class Rig {
 public:
  using Build = std::function<void(Rig&, Tape&)>;

  // `leaves`, if given, replace the values that `build` asks for.
  static Outcome run(Device& device, const Build& build, const std::vector<Floats>& leaves = {});

  // Empty values stand for noise: in [0, 1] for an image, and in [-1, 1] otherwise.
  Weight weight(int count, Floats values = {});
  Var activation(Shape shape, Floats values = {});
  Var image(Shape shape, Floats values = {});
  Tensor constant(Shape shape, Floats values = {});
  // Call it after all the operations.
  void output(const Var& result, Floats gradient = {});

 private:
  explicit Rig(Device& device) : device_(device) {}

  Var leaf(Shape shape, DType type, Floats values);
  Tensor converted(const Tensor& from, DType type);
  Floats or_noise(Floats values, int64_t count, bool image);

  Device& device_;
  Tape* tape_ = nullptr;
  int capacity_ = 0;  // of the flat buffer, once the first pass has found it
  std::vector<Buffer> buffers_;
  struct Pass {
    Outcome outcome;
    std::vector<Weight> leaves;
    std::vector<Tensor> outputs;
    uint64_t draws = 0;
    int size = 0;
  } pass_;
};

}  // namespace inkmend
