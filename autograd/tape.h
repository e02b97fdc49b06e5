// Reverse-mode differentiation. An operation records its forward launches at once, and leaves a closure that will
// record its backward ones. A closure keeps alive only what it captures, and is dropped once it has run.
#pragma once
#include <span>

#include "autograd/buckets.h"
#include "autograd/tensor.h"

namespace inkmend {

class Tape {
 public:
  using Backward = std::function<void(const Tensor& gradient)>;

  // Without gradient buffers, nothing is kept for a backward pass.
  Tape(Recorder& recorder, const FlatBuffers& buffers, bool recompute = false)
      : recorder_(recorder), buffers_(buffers), recompute_(recompute) {}

  bool training() const { return buffers_.gradients != nullptr; }
  DType precision() const { return recorder_.device().precision(); }
  Recorder& recorder() const { return recorder_; }
  template <class Op>
  void run(const Op& op) {
    recorder_.run(op);
  }

  // Names the operations that follow, and their backward passes, for profiles.
  void layer(std::string name) { recorder_.set_label({std::move(name), recorder_.label().backward}); }

  Tensor make(Shape shape, DType type);
  Tensor make(Shape shape) { return make(shape, precision()); }
  Tensor floats(int rows, int columns = 1) { return make({1, 1, rows, columns}, DType::F32); }

  // Both are null for a weight that is absent.
  const float* values(Weight weight) const { return weight.count > 0 ? buffers_.weights + weight.offset : nullptr; }
  // In the type of the activations.
  void* operand(Weight weight) const;
  // Gives no gradient to the weights in `run`. An operation that cannot leave one out throws.
  void freeze(Weight run) { frozen_ = run; }
  // False for a weight that is frozen, or absent.
  bool learns(Weight weight) const;
  // The gradient is overwritten, so a weight may be used once on a tape.
  float* gradient(Weight weight);
  // Sets the gradient to the sum of the rows of `partials`, on the side lane.
  void sum_gradient(Weight weight, const Tensor& partials);

  // Makes `value` differentiable. `backward` gets its gradient, and is skipped if nothing gave it one.
  Var result(const Tensor& value, Backward backward);
  // For operations with no result, or several.
  Var variable(const Tensor& value) const;
  void record(std::function<void()> backward);

  // part(x). A tape made to recompute keeps only x, and runs `part` again in the backward pass.
  Var recomputable(const Var& x, const std::function<Var(Tape&, const Var&)>& part);

  void add_gradient(const std::shared_ptr<Tensor>& slot, const Tensor& gradient);
  // For kernels that can add to an image's gradient in place.
  ImageGradient image_gradient(const Var& image);

  // Adds weight · Σ numerator / max(1, Σ denominator) to the loss, from `partials`, which has those two columns.
  // Both sums run over all ranks. Returns the derivative of the loss by the numerator, for the term's backward pass.
  Tensor add_loss(const Tensor& partials, double weight);
  // On several ranks, this records the one exchange that serves all terms so far.
  const Tensor& loss();
  // Its address. Throws if there is no term.
  const float* required_loss();

  // Each of the `buckets` is summed over the ranks as soon as it is complete.
  void backward(std::span<const Bucket> buckets = {});
  // The weights that have been given a gradient, in that order.
  const std::vector<Weight>& written() const { return written_; }

 private:
  struct LossTerm {
    Tensor partials, slope;
    float weight;
  };

  void add_term(const LossTerm& term, Partials partials);
  void unwind(std::span<const Bucket> buckets = {});

  Recorder& recorder_;
  FlatBuffers buffers_;
  bool recompute_;
  Weight frozen_;
  std::vector<std::function<void()>> closures_;
  std::vector<Weight> written_;
  std::vector<LossTerm> unshared_terms_;
  Tensor loss_;
};

}  // namespace inkmend
