#include "bench/rig.h"

#include <limits>

#include "kernels/core/error.h"
#include "kernels/core/random.h"
#include "kernels/cpu/available_memory.h"
#include "kernels/layout/layout.h"

namespace inkmend {
inline namespace rigging {
namespace {

constexpr const char* kOwnLayer = "rig";
constexpr const char* kRemedy = "use a smaller shape";

}  // namespace

float Noise::operator()(int64_t index) const {
  const float value = centre + spread * random_signed(mix(mix(0, seed), index));
  return __builtin_bit_cast(float, __builtin_bit_cast(uint32_t, value) & 0xFFFF0000U);
}

Floats noise(int64_t count, uint64_t seed, float centre, float spread) {
  return Values(Noise{seed, centre, spread}).draw(count);
}

Floats Values::draw(int64_t count) const {
  if (!at_) return list_;
  Floats values(count);
  for (int64_t i = 0; i < count; ++i) values[i] = at_(i);
  return values;
}

double Computed::objective() const {
  double sum = loss;
  for (size_t i = 0; i < seeds.size(); ++i) sum += dot(outputs[i], seeds[i]);
  return sum;
}

Values Rig::or_noise(Values values, bool image) {
  return values.empty() ? Noise{++pass_.draws, image ? 0.5F : 0, image ? 0.5F : 1} : std::move(values);
}

Weight Rig::weight(int count, Values values) {
  if (count > std::numeric_limits<int>::max() - kPack - pass_.size) fail("the inputs pass 2^31 values; {}", kRemedy);
  const Weight weight{pass_.size, pad_to_pack(count)};
  pass_.leaves.push_back({count, or_noise(std::move(values), false), weight.offset});
  pass_.size += weight.count;
  return weight;
}

// Into memory of its own, so that a sanitizer sees both ends.
Tensor Rig::converted(const Tensor& from, DType type) {
  if (from.shape.size() % kPack != 0) return from;  // an odd image, which is float32 already
  const Tensor dense = from.stride == from.shape.c ? from : tape_->make(from.shape, from.type);
  if (dense.data != from.data) {
    tape_->run(AddChannels{from.type, from.shape.pixels(), from.shape.c, from.strided(), {}, dense.strided()});
  }
  Tensor to = tape_->make(from.shape, type);
  tape_->run(Convert{from.type, type, dense.data, to.data, from.shape.size()});
  return to;
}

Var Rig::leaf(Shape shape, DType type, Values values) {
  const Weight place = weight(static_cast<int>(shape.size()), std::move(values));
  const Tensor stored = Tensor::over(const_cast<float*>(tape_->values(place)), shape);
  tape_->layer(kOwnLayer);
  Var leaf = tape_->result(converted(stored, type), [this, place](const Tensor& gradient) {
    const Tensor floats = converted(gradient, DType::F32);
    float* to = tape_->gradient(place);
    if (floats.data != reinterpret_cast<std::byte*>(to))
      tape_->run(Convert{DType::F32, DType::F32, floats.data, to, place.count});
  });
  tape_->layer("");
  // An image's gradient is added straight to the flat buffer, which starts at zero, since Convert needs whole packs.
  if (leaf.gradient && shape.size() % kPack != 0) *leaf.gradient = Tensor::over(stored.floats() + capacity_, shape);
  return leaf;
}

Var Rig::activation(Shape shape, Values values) {
  pass_.has_activations = true;
  return leaf(shape, tape_->precision(), std::move(values));
}

Var Rig::image(Shape shape, Values values) { return leaf(shape, DType::F32, or_noise(std::move(values), true)); }

Tensor Rig::constant(Shape shape, Values values) {
  const Buffer& memory = constants_.empty() ? flat_ : constants_[pass_.constants.size()];  // a plan reads nothing
  pass_.constants.push_back({shape.size(), or_noise(std::move(values), true)});
  return Tensor::over(memory.get(), shape);
}

void Rig::output(const Var& result, Values gradient) {
  tape_->layer(kOwnLayer);
  pass_.outputs.push_back(converted(result.value, DType::F32));
  if (!result.gradient) return;
  const Tensor seed = constant(result.shape(), or_noise(std::move(gradient), false));
  pass_.constants.back().seed = true;
  tape_->add_gradient(result.gradient, converted(seed, result.value.type));
}

void Rig::record(Recorder& recorder) {
  auto* weights = reinterpret_cast<float*>(flat_.get());
  Tape tape(recorder, {weights, reinterpret_cast<Bf16*>(rounded_.get()),
                       passes_ == Passes::Both ? weights + capacity_ : nullptr});
  tape_ = &tape;
  pass_ = {};
  build_(*this, tape);
  tape.backward();
  pass_.loss = tape.loss().floats();
  for (Tensor& output : pass_.outputs) output.memory = nullptr;
}

Rig::Rig(Device& device, Build build, Passes passes)
    : device_(device),
      build_(std::move(build)),
      passes_(passes),
      flat_(device.allocate(1)),
      rounded_(device.allocate(1)) {
  Recorder rehearsal(device);
  try {
    record(rehearsal);
  } catch (...) {
    pass_ = {};  // its tensors must not outlive their recorder
    throw;
  }
  planned_ = rehearsal.take_launches();
  capacity_ = pass_.size;
}

// The host holds each value several times: as drawn, as uploaded, and in the outcomes that are compared.
void Rig::require_memory() const {
  int64_t values = int64_t{6} * capacity_;
  for (const Input& constant : pass_.constants) values += 2 * constant.count;
  for (const Tensor& output : pass_.outputs) values += output.shape.size();
  const double needed = 4e-9 * static_cast<double>(values), available = 1e-9 * static_cast<double>(available_memory());
  if (needed > available) fail("this needs {:.1f} GB, but the host has {:.1f} GB free; {}", needed, available, kRemedy);
}

void Rig::upload(const std::vector<Floats>& leaves, Computed& outcome) {
  Floats flat(size_t{2} * capacity_);
  for (size_t i = 0; i < pass_.leaves.size(); ++i) {
    const Input& input = pass_.leaves[i];
    const Floats& leaf = outcome.leaves.emplace_back(leaves.empty() ? input.values.draw(input.count) : leaves[i]);
    std::copy(leaf.begin(), leaf.end(), flat.begin() + input.offset);
  }
  if (capacity_ > 0) {
    flat_ = device_.upload(flat);
    rounded_ = device_.allocate(capacity_ * sizeof(Bf16));
    run_on(device_.backend(), Convert{DType::F32, DType::BF16, flat_.get(), rounded_.get(), capacity_});
  }
  constants_.clear();
  for (const Input& constant : pass_.constants) {
    Floats values = constant.values.draw(constant.count);
    constants_.push_back(device_.upload(values));
    if (constant.seed) outcome.seeds.push_back(std::move(values));
  }
}

Computed Rig::run(const std::vector<Floats>& leaves) {
  program_.reset();
  require_memory();
  Computed outcome;
  upload(leaves, outcome);
  program_
      .emplace(
          device_, [this](Recorder& recorder) { record(recorder); }, kRemedy, Allocation::Separate)
      .run();
  const float* gradients = reinterpret_cast<float*>(flat_.get()) + capacity_;
  for (const Input& leaf : pass_.leaves) {
    if (passes_ == Passes::Both)
      outcome.gradients.push_back(device_.download<float>(gradients + leaf.offset, leaf.count));
  }
  for (const Tensor& output : pass_.outputs) {
    outcome.outputs.push_back(device_.download<float>(output.data, output.shape.size()));
  }
  if (pass_.loss) outcome.loss = device_.download<float>(pass_.loss, 1)[0];
  return outcome;
}

Computed Rig::run(Device& device, const Build& build, const std::vector<Floats>& leaves) {
  return Rig(device, build).run(leaves);
}

std::vector<Launch> Rig::launches(bool backward) const {
  std::vector<Launch> launches = program_ ? program_->launches() : planned_;
  std::erase_if(launches, [&](const Launch& launch) {
    return launch.label.layer == kOwnLayer || launch.label.backward != backward;
  });
  return launches;
}

}  // namespace rigging
}  // namespace inkmend
