#include "autograd/tape.h"

#include <algorithm>
#include <limits>

#include "autograd/demands.h"
#include "kernels/core/error.h"
#include "kernels/layout/layout.h"
#include "kernels/sum_rows/sum_rows.h"

namespace inkmend {
namespace {

Partials rows_of(const Tensor& partials) { return {partials.floats(), partials.shape.pixels()}; }

}  // namespace

Tensor Tape::make(Shape shape, DType type) {
  // Kernels index with 32 bits, and may step one block past the end before they test.
  constexpr double kMaxElements = std::numeric_limits<int>::max() - (1 << 20);
  if (static_cast<double>(shape.n) * shape.h * shape.w * shape.c > kMaxElements) {
    fail("a tensor of {}x{}x{}x{} passes the limit of 2^31 values; use a smaller tile, patch or batch", shape.n,
         shape.c, shape.h, shape.w);
  }
  Memory memory = recorder_.allocate(shape.size() * size_of(type));
  std::byte* data = memory.get();
  return {std::move(memory), data, shape, type, shape.c};
}

void* Tape::operand(Weight weight) const {
  if (weight.count == 0) return nullptr;
  if (precision() == DType::F32) return buffers_.weights + weight.offset;
  return buffers_.rounded_weights + weight.offset;
}

bool Tape::learns(Weight weight) const {
  return weight.count > 0 && (weight.offset < frozen_.offset || weight.offset >= frozen_.offset + frozen_.count);
}

float* Tape::gradient(Weight weight) {
  if (!learns(weight)) fail("an operation gives a frozen weight a gradient");
  const auto is_same = [&](Weight other) { return other.offset == weight.offset; };
  if (std::any_of(written_.begin(), written_.end(), is_same))
    fail("a weight is used twice in one step; declare one for each use");
  written_.push_back(weight);
  return buffers_.gradients + weight.offset;
}

void Tape::sum_gradient(Weight weight, const Tensor& partials) {
  const int rows = static_cast<int>(partials.shape.size() / weight.count);
  recorder_.aside([&] { run(SumRows{{partials.floats(), rows}, weight.count, gradient(weight)}); });
}

Var Tape::variable(const Tensor& value) const { return {value, training() ? std::make_shared<Tensor>() : nullptr}; }

void Tape::record(std::function<void()> backward) {
  if (!training()) return;
  closures_.emplace_back([this, layer = recorder_.label().layer, backward = std::move(backward)] {
    recorder_.set_label({layer, true});
    backward();
  });
}

Var Tape::result(const Tensor& value, Backward backward) {
  Var result = variable(value);
  record([slot = result.gradient, backward = std::move(backward)] {
    if (*slot) backward(std::exchange(*slot, {}));
  });
  return result;
}

Var Tape::recomputable(const Var& x, const std::function<Var(Tape&, const Var&)>& part) {
  if (!recompute_) return part(*this, x);
  Tape forgetful(recorder_, {buffers_.weights, buffers_.rounded_weights, nullptr});
  return result(part(forgetful, x).value, [this, x, part](const Tensor& dy) {
    Tape again(recorder_, buffers_);
    again.freeze(frozen_);
    *part(again, x).gradient = dy;
    again.unwind();
    written_.insert(written_.end(), again.written_.begin(), again.written_.end());
  });
}

void Tape::add_gradient(const std::shared_ptr<Tensor>& slot, const Tensor& gradient) {
  if (!slot) return;
  if (!*slot) {
    *slot = gradient;
    return;
  }
  const Demands demand(*this, "add_gradient");
  demand.channels(gradient.shape, kPack);
  demand.that(slot->shape == gradient.shape && slot->type == gradient.type,
              "a value's gradients are {} in {} and {} in {}", to_string(slot->shape), name_of(slot->type),
              to_string(gradient.shape), name_of(gradient.type));
  // Either may be shared with another slot, or be read on the side lane, so neither is overwritten.
  const Tensor sum = make(gradient.shape, gradient.type);
  run(AddChannels{sum.type, sum.shape.pixels(), sum.shape.c, slot->strided(), gradient.strided(), sum.strided()});
  *slot = sum;
}

ImageGradient Tape::image_gradient(const Var& image) {
  if (!image.gradient)
    fail("a loss, a fusion or a pooling gets an input where it needs an image that the network made");
  const bool add = static_cast<bool>(*image.gradient);
  if (!add) *image.gradient = make(image.shape(), DType::F32);
  return {image.gradient->floats(), add};
}

Tensor Tape::add_loss(const Tensor& partials, double weight) {
  const LossTerm term{partials, floats(1), static_cast<float>(weight)};
  if (recorder_.ranks() > 1) {
    unshared_terms_.push_back(term);
  } else {
    add_term(term, rows_of(partials));
  }
  return term.slope;
}

void Tape::add_term(const LossTerm& term, Partials partials) {
  const bool first = !loss_;
  if (first) loss_ = floats(1);
  run(AddLossTerm{partials, term.weight, first, loss_.floats(), term.slope.floats()});
}

const Tensor& Tape::loss() {
  const std::vector<LossTerm> terms = std::exchange(unshared_terms_, {});
  if (terms.empty()) return loss_;
  const int count = static_cast<int>(terms.size());
  const Tensor rows = floats(count, 2);
  for (int i = 0; i < count; ++i) run(SumLossRows{rows_of(terms[i].partials), rows.floats() + 2 * i});
  recorder_.sum_over_ranks(rows.floats(), 2 * count);
  recorder_.await_sums();
  for (int i = 0; i < count; ++i) add_term(terms[i], {rows.floats() + 2 * i, 1});
  return loss_;
}

const float* Tape::required_loss() {
  if (!loss()) fail("the model adds no term to its loss, or only terms of weight 0");
  return loss_.floats();
}

void Tape::unwind(std::span<const Bucket> buckets) {
  while (!closures_.empty()) {
    const std::function<void()> closure = std::move(closures_.back());
    closures_.pop_back();
    closure();
    for (; !buckets.empty() && buckets[0].complete_after <= written_.size(); buckets = buckets.subspan(1)) {
      recorder_.sum_over_ranks(buffers_.gradients + buckets[0].run.offset, buckets[0].run.count);
    }
  }
}

void Tape::backward(std::span<const Bucket> buckets) {
  loss();
  unwind(buckets);
  recorder_.set_label({});
  recorder_.join();
  recorder_.await_sums();
}

}  // namespace inkmend
