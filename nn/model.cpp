#include "nn/model.h"

#include <fmt/format.h>

#include "kernels/core/error.h"
#include "kernels/cpu/require_memory.h"
#include "nn/network.h"

namespace inkmend {
namespace {

ModelKind kind_named(const std::string& name) {
  for (const ModelKind& kind : model_kinds()) {
    if (kind.defaults.name == name) return kind;
  }
  fail("model.name is \"{}\", but must be one of {}", name, fmt::join(model_names(), ", "));
}

}  // namespace

std::unique_ptr<Network> build_network(const ModelSpec& spec, ParameterLayout& layout) {
  ModelKind kind = kind_named(spec.name);
  for (const auto& [key, value] : spec.settings) {
    const auto known = kind.defaults.settings.find(key);
    if (known == kind.defaults.settings.end()) fail("model.{} is no setting of \"{}\"", key, spec.name);
    if (known->second.index() != value.index()) fail("model.{} has the wrong type", key);
    known->second = value;
  }
  return kind.build(Scope(layout), Settings(kind.defaults));
}

std::vector<std::string> model_names() {
  std::vector<std::string> names;
  for (const ModelKind& kind : model_kinds()) names.push_back(kind.defaults.name);
  return names;
}

ModelSpec default_spec(const std::string& name) { return kind_named(name).defaults; }

void validate(const ModelSpec& spec) { signature_of(spec); }

Signature signature_of(const ModelSpec& spec) {
  ParameterLayout layout;
  return build_network(spec, layout)->signature();
}

Model::Model(Device& device, const ModelSpec& spec, uint64_t seed, NetworkBuilder own) : device_(device), spec_(spec) {
  ParameterLayout layout;
  network_ = own ? own(Scope(layout), Settings(spec_)) : build_network(spec, layout);
  // The initial values and their flat copy pass through the host, and a CPU keeps the weights there too.
  const int copies = device.kind() == DeviceKind::Cpu ? 3 : 2;
  require_memory(4.0 * copies * static_cast<double>(layout.size), "a model of this size", "lower model.width");
  parameters_ = std::make_unique<Parameters>(device, std::move(layout));
  set_weights(parameters_->layout().initial_values(seed));
}

Model::~Model() = default;

Signature Model::signature() const { return network_->signature(); }
int64_t Model::parameter_count() const { return parameters_->layout().count(); }
NamedTensors Model::weights() const { return parameters_->weights(); }
void Model::set_weights(const NamedTensors& weights) { parameters_->set_weights(weights); }

}  // namespace inkmend
