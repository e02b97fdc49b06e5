#include "nn/parameters.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "kernels/core/error.h"
#include "kernels/core/random.h"
#include "kernels/core/recorder.h"
#include "kernels/layout/layout.h"

namespace inkmend {
namespace {

// Calls visit(position in the flat buffer) for each value of the file's tensor, in order.
template <class Visit>
void walk(std::span<const Axis> axes, int64_t offset, const Visit& visit) {
  const Axis axis = axes.front();
  for (int64_t i = 0; i < axis.extent; ++i) {
    axes.size() == 1 ? visit(offset + i * axis.stride) : walk(axes.subspan(1), offset + i * axis.stride, visit);
  }
}

}  // namespace

Initial Initial::for_fan_in(int64_t fan_in) { return {0, 1 / std::sqrt(static_cast<float>(fan_in))}; }

int64_t NamedView::count() const { return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies()); }

int64_t ParameterLayout::count() const {
  int64_t sum = 0;
  for (const NamedView& view : views) sum += view.offset < size - adversary.count ? view.count() : 0;
  return sum;
}

NamedTensors ParameterLayout::initial_values(uint64_t seed) const {
  NamedTensors tensors;
  for (const NamedView& view : views) {
    const uint64_t key = std::accumulate(view.name.begin(), view.name.end(), mix(0, seed), mix);
    std::vector<float> values(view.count());
    for (size_t i = 0; i < values.size(); ++i) {
      values[i] = view.initial.centre + view.initial.spread * random_signed(mix(key, i));
    }
    if (tensors.contains(view.name))
      fail("two tensors are named \"{}\"; give each layer a scope of its own", view.name);
    tensors[view.name] = {view.shape, std::move(values)};
  }
  return tensors;
}

NamedTensors ParameterLayout::unflatten(std::vector<float> flat) const {
  NamedTensors tensors;
  for (const NamedView& view : views) {
    HostTensor& tensor = tensors[view.name] = {view.shape, std::vector<float>(view.count())};
    float* next = tensor.values.data();
    walk(view.axes, view.offset, [&](int64_t position) { *next++ = std::exchange(flat[position], 0); });
  }
  const auto trained = std::find_if(flat.begin(), flat.end(), [](float padding) { return std::abs(padding) > 0; });
  if (trained != flat.end()) {
    const auto starts_before = [&](const NamedView& view) { return view.offset <= trained - flat.begin(); };
    const auto last = std::find_if(views.rbegin(), views.rend(), starts_before);
    fail(
        "values in or after \"{}\" have been trained but have no name; declare each layer for all the channels that it "
        "gets",
        last == views.rend() ? "" : last->name);
  }
  return tensors;
}

std::vector<float> ParameterLayout::flatten(const NamedTensors& tensors) const {
  std::vector<float> flat(size);
  for (const NamedView& view : views) {
    const auto found = tensors.find(view.name);
    if (found == tensors.end()) fail("the weights lack the tensor \"{}\"", view.name);
    const HostTensor& tensor = found->second;
    if (tensor.shape != view.shape || std::ssize(tensor.values) != view.count()) {
      fail("the tensor \"{}\" is [{}], but the model needs [{}]", view.name, fmt::join(tensor.shape, ", "),
           fmt::join(view.shape, ", "));
    }
    if (!std::all_of(tensor.values.begin(), tensor.values.end(), [](float value) { return std::isfinite(value); })) {
      fail("the tensor \"{}\" holds a value that is not finite", view.name);
    }
    const float* next = tensor.values.data();
    walk(view.axes, view.offset, [&](int64_t position) { flat[position] = *next++; });
  }
  for (const auto& tensor : tensors) {
    if (std::none_of(views.begin(), views.end(), [&](const NamedView& view) { return view.name == tensor.first; })) {
      fail("the model has no tensor \"{}\"", tensor.first);
    }
  }
  return flat;
}

Weight Scope::reserve(int64_t count) const {
  if (count < 1) fail("{} has no weights; its channels and size must be at least 1", path());
  if (layout_.size + count > kMaxParameters) fail("the model passes the limit of 10^9 parameters; lower model.width");
  const Weight weight{static_cast<int>(layout_.size), pad_to_pack(static_cast<int>(count))};
  layout_.size += weight.count;
  return weight;
}

Weight Scope::adversary_from(Weight first) const {
  return layout_.adversary = {first.offset, static_cast<int>(layout_.size) - first.offset};
}

void Scope::name(const std::string& name, std::vector<int64_t> shape, int64_t offset, Initial initial,
                 std::vector<Axis> axes) const {
  NamedView view{prefix_ + name, std::move(shape), offset, std::move(axes), initial};
  if (view.axes.empty()) view.axes = {{view.count(), 1}};
  int64_t count = 1, last = offset;
  for (const Axis& axis : view.axes) count *= axis.extent, last += (axis.extent - 1) * axis.stride;
  if (count != view.count() || offset < 0 || last >= layout_.size) {
    fail("the tensor \"{}\" does not fit its axes, or what has been reserved", view.name);
  }
  layout_.views.push_back(std::move(view));
}

Parameters::Parameters(Device& device, ParameterLayout layout)
    : device_(device),
      layout_(std::move(layout)),
      weights_(device.allocate(layout_.size * sizeof(float))),
      rounded_weights_(device.precision() == DType::BF16 ? device.allocate(layout_.size * sizeof(Bf16)) : nullptr) {}

FlatBuffers Parameters::buffers(const Buffer& gradients) const {
  return {reinterpret_cast<float*>(weights_.get()), reinterpret_cast<Bf16*>(rounded_weights_.get()),
          reinterpret_cast<float*>(gradients.get())};
}

void Parameters::set_weights(const NamedTensors& weights) {
  write(weights_, weights);
  if (!rounded_weights_ || layout_.size == 0) return;
  run_on(device_.backend(), Convert{DType::F32, DType::BF16, weights_.get(), rounded_weights_.get(), layout_.size});
}

Buffer Parameters::zeros() const { return device_.upload(std::vector<float>(layout_.size)); }

NamedTensors Parameters::read(const Buffer& buffer) const {
  return layout_.unflatten(device_.download<float>(buffer.get(), layout_.size));
}

void Parameters::write(const Buffer& buffer, const NamedTensors& tensors) const {
  device_.copy_in(buffer.get(), layout_.flatten(tensors).data(), layout_.size * sizeof(float));
}

}  // namespace inkmend
