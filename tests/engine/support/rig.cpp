#include "tests/engine/support/rig.h"

#include "kernels/core/program.h"
#include "kernels/core/random.h"
#include "kernels/layout/layout.h"

namespace inkmend {

Floats noise(int64_t count, uint64_t seed, float centre, float spread) {
  Floats values(count);
  for (int64_t i = 0; i < count; ++i) {
    const float value = centre + spread * random_signed(mix(mix(0, seed), i));
    values[i] = __builtin_bit_cast(float, __builtin_bit_cast(uint32_t, value) & 0xFFFF0000U);
  }
  return values;
}

double Outcome::objective() const {
  double sum = loss;
  for (size_t i = 0; i < outputs.size(); ++i) sum += dot(outputs[i], seeds[i]);
  return sum;
}

Floats Rig::or_noise(Floats values, int64_t count, bool image) {
  return values.empty() ? noise(count, ++pass_.draws, image ? 0.5F : 0, image ? 0.5F : 1) : std::move(values);
}

Weight Rig::weight(int count, Floats values) {
  pass_.outcome.leaves.push_back(or_noise(std::move(values), count, false));
  const Weight weight{pass_.size, pad_to_pack(count)};
  pass_.size += weight.count;
  return pass_.leaves.emplace_back(weight);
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

Var Rig::leaf(Shape shape, DType type, Floats values) {
  const Weight place = weight(static_cast<int>(shape.size()), std::move(values));
  const Tensor stored = Tensor::over(const_cast<float*>(tape_->values(place)), shape);
  Var leaf = tape_->result(converted(stored, type), [this, place](const Tensor& gradient) {
    const Tensor floats = converted(gradient, DType::F32);
    float* to = tape_->gradient(place);
    if (floats.data != reinterpret_cast<std::byte*>(to))
      tape_->run(Convert{DType::F32, DType::F32, floats.data, to, place.count});
  });
  // An image's gradient is added straight to the flat buffer, which starts at zero, since Convert needs whole packs.
  if (shape.size() % kPack != 0) {
    *leaf.gradient = Tensor::over(const_cast<float*>(tape_->values(place)) + capacity_, shape);
  }
  return leaf;
}

Var Rig::activation(Shape shape, Floats values) { return leaf(shape, tape_->precision(), std::move(values)); }

Var Rig::image(Shape shape, Floats values) {
  return leaf(shape, DType::F32, or_noise(std::move(values), shape.size(), true));
}

Tensor Rig::constant(Shape shape, Floats values) {
  return Tensor::over(buffers_.emplace_back(device_.upload(or_noise(std::move(values), shape.size(), true))).get(),
                      shape);
}

void Rig::output(const Var& result, Floats gradient) {
  pass_.outputs.push_back(converted(result.value, DType::F32));
  const Floats& seed = pass_.outcome.seeds.emplace_back(or_noise(std::move(gradient), result.shape().size(), false));
  tape_->add_gradient(result.gradient, converted(constant(result.shape(), seed), result.value.type));
}

Outcome Rig::run(Device& device, const Build& build, const std::vector<Floats>& leaves) {
  Rig rig(device);
  Buffer flat = device.allocate(1), rounded = device.allocate(1);  // flat holds the leaves, then their gradients
  const float* loss = nullptr;
  const auto record = [&](Recorder& recorder) {
    auto* weights = reinterpret_cast<float*>(flat.get());
    Tape tape(recorder, {weights, reinterpret_cast<Bf16*>(rounded.get()), weights + rig.capacity_});
    rig.tape_ = &tape;
    rig.pass_ = {};
    build(rig, tape);
    tape.backward();
    loss = tape.loss().floats();
    for (Tensor& output : rig.pass_.outputs) output.memory = nullptr;
  };
  Program::measure(device, record);

  const int size = rig.capacity_ = rig.pass_.size;
  Floats values(2 * size);
  for (size_t i = 0; i < rig.pass_.leaves.size(); ++i) {
    const Floats& leaf = leaves.empty() ? rig.pass_.outcome.leaves[i] : leaves[i];
    std::copy(leaf.begin(), leaf.end(), values.begin() + rig.pass_.leaves[i].offset);
  }
  flat = device.upload(values);
  rounded = device.allocate(size * sizeof(Bf16));
  run_on(device.backend(), Convert{DType::F32, DType::BF16, flat.get(), rounded.get(), size});

  const Program program(device, record, "", Placement::Separate);
  program.run();
  Outcome& outcome = rig.pass_.outcome;
  for (size_t i = 0; i < outcome.leaves.size(); ++i) {
    const std::byte* gradient = flat.get() + (size + rig.pass_.leaves[i].offset) * sizeof(float);
    outcome.gradients.push_back(device.download<float>(gradient, outcome.leaves[i].size()));
  }
  for (const Tensor& output : rig.pass_.outputs) {
    outcome.outputs.push_back(device.download<float>(output.data, output.shape.size()));
  }
  if (loss) outcome.loss = device.download<float>(loss, 1)[0];
  return outcome;
}

}  // namespace inkmend
