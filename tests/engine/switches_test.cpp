// The golden step has every switch on. These tie the other combinations to it.
#include <doctest/doctest.h>

#include "bench/rig.h"
#include "nn/predictor.h"
#include "tests/engine/support/pages.h"

namespace inkmend {
namespace {

ModelSpec with_switches(int bits) {
  ModelSpec spec = tiny_docrestormer();
  for (const char* name : {"dcle", "directional", "multiscale", "sapm"}) {
    spec.settings[name] = bits % 2 == 1;
    bits /= 2;
  }
  return spec;
}

// Weights for `model` under which it computes what the plain Restormer does, whose q, k and v filters are crosses.
NamedTensors imitating(const NamedTensors& plain, const Model& model) {
  NamedTensors weights = model.weights();
  for (auto& [name, tensor] : weights) {
    Floats& values = tensor.values;
    const size_t branch = name.find("qkv_dwconv_");
    if (branch != std::string::npos) {
      const Floats& square = plain.at(name.substr(0, branch) + "qkv_dwconv.weight").values;
      const bool across = name.ends_with("_h.weight");
      for (size_t c = 0; c < values.size() / 5; ++c) {
        const float* taps = &square[9 * c];
        const Floats line = across ? Floats{0, taps[3], taps[4], taps[5], 0} : Floats{0, taps[1], 0, taps[7], 0};
        std::copy(line.begin(), line.end(), &values[5 * c]);
      }
    } else if (name.ends_with("dwconv_wide.weight")) {
      for (size_t i = 0; i < values.size(); ++i) values[i] = i % 15 == 7 ? -1 : 0;  // cancels the identity
    } else if (name == "dcle.project.weight") {
      values.assign(values.size(), 0);
    } else if (plain.contains(name)) {
      tensor = plain.at(name);
    }
  }
  return weights;
}

}  // namespace

TEST_CASE("with neutral weights, every combination of switches is the plain Restormer") {
  Device cpu(DeviceKind::Cpu, DType::F32);
  NamedTensors plain = Model(cpu, with_switches(0), 1).weights();
  for (auto& [name, tensor] : plain) {
    for (size_t i = 0; name.ends_with("qkv_dwconv.weight") && i < tensor.values.size(); ++i) {
      if (i % 9 % 2 == 0 && i % 9 != 4) tensor.values[i] = 0;
    }
  }
  const Floats page = noise(24 * 16, 1, 0.5F, 0.5F);
  Floats expected;
  for (int bits = 0; bits < 16; ++bits) {
    INFO("switches ", bits);
    Model model(cpu, with_switches(bits), 2);
    model.set_weights(imitating(plain, model));
    Floats restored(page.size());
    Predictor(model, {1, 24, 16}).run(page, restored);
    if (bits == 0) expected = restored;
    CHECK(largest_error(restored, expected) <= 1e-5);
  }
  CHECK(largest_error(expected, page) > 0.1);
}

TEST_CASE("every combination of switches learns, and reaches all its parameters") {
  Device cpu(DeviceKind::Cpu);
  TestPages pixels;
  const PagePool pages(cpu, pixels.forms(1, 16, 16));
  for (int bits = 0; bits < 16; ++bits) {
    INFO("switches ", bits);
    Model model(cpu, with_switches(bits), 1);
    Trainer trainer(model, pages, {.batch = 1, .patch = 16, .rates = Floats(8, 2e-3F)});
    const std::vector<StepRecord> steps = trainer.advance(8);
    CHECK(steps.back().loss < 0.8 * steps.front().loss);
    std::string unreached;
    for (const auto& [name, moment] : trainer.state().second_moments) {
      if (dot(moment.values, Floats(moment.values.size(), 1)) == 0) unreached += name + " ";
    }
    CHECK(unreached == "");
  }
}

TEST_CASE("a trainer that skips the first stage takes the steps of a model without one") {
  Device cpu(DeviceKind::Cpu, DType::F32);
  TestPages pixels;
  const PagePool pages(cpu, pixels.forms(1, 8, 8));
  const auto trained = [&](double first_stage, bool skip) {
    ModelSpec spec = tiny_docrestormer();
    spec.settings["first_stage"] = first_stage;
    Model model(cpu, spec, 1);
    Trainer(model, pages, {.batch = 1, .patch = 8, .rates = {1e-2F}, .skip_first_stage = skip}).advance(1);
    return model.weights();
  };
  CHECK((trained(1, true) == trained(0, false)));
  CHECK((trained(1, true) != trained(1, false)));
}

}  // namespace inkmend
