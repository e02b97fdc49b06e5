// One training step of each tiny model, against values computed independently in float64.
#include "tests/engine/support/golden.h"
#include "autograd/image_ops.h"
#include "autograd/stroke_ops.h"
#include "bench/rig.h"
#include "kernels/core/program.h"
#include "nn/network.h"
#include "nn/predictor.h"
#include "tests/engine/support/pages.h"
#include "tests/engine/support/under_test.h"

namespace inkmend {
namespace {

struct Tolerance {
  double output, gradient, whole_gradient;
};

NamedTensors with_prefix(const NamedTensors& all, const std::string& prefix) {
  NamedTensors found;
  for (const auto& [name, tensor] : all) {
    if (name.starts_with(prefix)) found[name.substr(prefix.size())] = tensor;
  }
  return found;
}

void check_step(NamedTensors golden, const ModelSpec& spec, const char* output_name, DType precision,
                Tolerance tolerance) {
  INFO(spec.name, " in ", std::string(name_of(precision)));
  Device device(kind_under_test(), precision);
  Model model(device, spec, 1);
  model.set_weights(with_prefix(golden, "param."));
  std::vector<Buffer> images;
  const auto image = [&](const char* name) {
    if (!golden.contains(name)) return Tensor{};
    return Tensor::over(images.emplace_back(device.upload(golden.at(name).values)).get(), {2, 24, 40, 1});
  };
  if (golden.contains("mask")) {
    for (float& level : golden["mask"].values) level /= 255;
  }
  const Batch batch{2, image("degraded"), image("clean"), image("template"), image("mask")};

  const Buffer gradients = model.parameters().zeros();
  const void *output = nullptr, *loss = nullptr;
  const auto record = [&](Recorder& recorder) {
    Tape inference(recorder, model.parameters().buffers()), t(recorder, model.parameters().buffers(gradients));
    Var restored = model.network().restore(inference, batch);  // alive to the end, so the arena keeps it
    if (model.signature().fuses) restored = fuse(inference, restored, batch.blank, batch.mask);
    output = restored.value.data;
    model.network().add_loss(t, batch);
    t.backward();
    loss = t.loss().data;
  };
  // Separate buffers show a sanitizer their ends. The arena, which reuses memory, must then give the same bits.
  const Program separate(device, record, "", Allocation::Separate);
  separate.run();
  const NamedTensors with_separate_buffers = model.parameters().read(gradients);
  const Program program(device, record);
  program.run();
  CHECK(model.parameters().read(gradients) == with_separate_buffers);

  const double output_error = largest_error(device.download<float>(output, 2 * 24 * 40), golden[output_name].values);
  CHECK(output_error <= tolerance.output);
  CHECK(largest_error(device.download<float>(loss, 1), golden["loss"].values) <= tolerance.output);
  double worst = 0;
  Floats all, all_expected;
  for (const auto& named : model.parameters().read(gradients)) {
    const Floats &actual = named.second.values, &expected = golden.at("grad." + named.first).values;
    INFO(named.first);
    CHECK(relative_error(actual, expected) <= tolerance.gradient);
    worst = std::max(worst, relative_error(actual, expected));
    all.insert(all.end(), actual.begin(), actual.end());
    all_expected.insert(all_expected.end(), expected.begin(), expected.end());
  }
  CHECK(relative_error(all, all_expected) <= tolerance.whole_gradient);
  MESSAGE("output ", output_error, ", worst gradient ", worst, ", whole gradient ", relative_error(all, all_expected));
}

constexpr Tolerance kFloat32{1e-5, 1e-4, 1e-4};
// At most twice the errors of PyTorch's bf16 autocast on the same step. Rounding flips ReLUs and the signs of L1, and
// these few pixels do not average that out.
constexpr Tolerance kHybridBf16{8e-3, 0.46, 0.18}, kDocRestormerBf16{8e-2, 0.9, 0.062},
    kNafNetBf16{0.0127, 0.71, 0.031};

}  // namespace

DEVICE_TEST("models", "the hybrid U-Net meets its golden step") {
  const NamedTensors golden = read_golden("hybrid");
  ModelSpec spec{"hybrid", {{"width", 16}, {"depth", 2}}};
  for (const DType precision : precisions_under_test()) {
    check_step(golden, spec, "fused", precision, precision == DType::F32 ? kFloat32 : kHybridBf16);
  }
}

DEVICE_TEST("models", "the U-Net's output before fusion is the golden one") {
  NamedTensors golden = read_golden("hybrid");
  Device device(kind_under_test(), DType::F32);
  Model model(device, {"unet", {{"in_channels", 2}, {"width", 16}, {"depth", 2}}}, 1);
  model.set_weights(with_prefix(golden, "param."));
  constexpr ptrdiff_t kArea = ptrdiff_t{24} * 40;
  Floats planes, output(2 * kArea);
  for (const ptrdiff_t first : {ptrdiff_t{0}, kArea}) {
    for (const char* name : {"degraded", "template"}) {
      std::copy_n(golden[name].values.begin() + first, kArea, std::back_inserter(planes));
    }
  }
  Predictor(model, {2, 24, 40}).run(planes, output);
  CHECK(largest_error(output, golden["output"].values) <= kFloat32.output);
}

DEVICE_TEST("models", "with whole_page, the hybrid's loss is its unfused one on a form without structure") {
  NamedTensors golden = read_golden("hybrid");
  Device device(kind_under_test(), DType::F32);
  const auto loss_of = [&](bool whole_page, const Floats& mask) {
    Model model(device, {"hybrid", {{"width", 16}, {"depth", 2}, {"whole_page", whole_page}, {"fusion", whole_page}}},
                1);
    std::vector<Buffer> kept;
    const auto image = [&](const Floats& values) {
      return Tensor::over(kept.emplace_back(device.upload(values)).get(), {2, 24, 40, 1});
    };
    const Batch batch{2, image(golden["degraded"].values), image(golden["clean"].values),
                      image(golden["template"].values), image(mask)};
    const void* loss = nullptr;
    const Program program(device, [&](Recorder& recorder) {
      Tape t(recorder, model.parameters().buffers());
      model.network().add_loss(t, batch);
      loss = t.loss().data;
    });
    program.run();
    return device.download<float>(loss, 1);
  };
  Floats mask, fields_only;
  for (const float level : golden["mask"].values) {
    mask.push_back(level / 255);
    fields_only.push_back(level == 255 ? 1 : 0);
  }
  CHECK(largest_error(loss_of(true, mask), loss_of(false, fields_only)) <= kFloat32.output);
  CHECK(largest_error(loss_of(true, mask), loss_of(false, mask)) > 10 * kFloat32.output);
}

DEVICE_TEST("models", "DocRestormer meets its golden step") {
  const NamedTensors golden = read_golden("docrestormer");
  for (const DType precision : precisions_under_test()) {
    check_step(golden, tiny_docrestormer(), "output", precision,
               precision == DType::F32 ? kFloat32 : kDocRestormerBf16);
  }
}

DEVICE_TEST("models", "NAFNet meets its golden step") {
  const NamedTensors golden = read_golden("nafnet");
  for (const DType precision : precisions_under_test()) {
    check_step(golden, tiny_nafnet(), "output", precision, precision == DType::F32 ? kFloat32 : kNafNetBf16);
  }
}

DEVICE_TEST("models", "a method without a network is a model of no weights") {
  Device device(kind_under_test());
  Model model(device, default_spec("crp"), 1);
  model.set_weights({});
  CHECK(model.weights().empty());
  CHECK_THROWS(model.set_weights({{"head.bias", {}}}));
}

DEVICE_TEST("models", "the stroke prior and its target are the golden ones") {
  NamedTensors golden = read_golden("docrestormer");
  Device device(kind_under_test(), DType::F32);
  Model prior(device, {"unet", {{"width", 8}, {"depth", 2}}}, 1);
  prior.set_weights(with_prefix(golden, "param.stroke."));
  Floats predicted(2 * 24 * 40);
  Predictor(prior, {2, 24, 40}).run(golden["degraded"].values, predicted);
  CHECK(largest_error(predicted, golden["prior"].values) <= kFloat32.output);

  const Computed target = Rig::run(device, [&](Rig& rig, Tape& t) {
    rig.output(input(stroke_target(t, rig.constant({2, 24, 40, 1}, golden["clean"].values), 2)));
  });
  CHECK(largest_error(target.outputs[0], golden["stroke_target"].values) <= kFloat32.output);
}

}  // namespace inkmend
