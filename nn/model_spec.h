// What to build: a model's name and its settings, as in a config's `model` section.
#pragma once
#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace inkmend {

using Setting = std::variant<bool, int64_t, double, std::vector<int64_t>>;

struct ModelSpec {
  std::string name;
  std::map<std::string, Setting> settings;

  bool operator==(const ModelSpec&) const = default;
};

std::vector<std::string> model_names();

// Every key that the model takes, with its default, whose type is the key's type.
ModelSpec default_spec(const std::string& name);

// Throws, naming the key as model.KEY, unless the model can be built.
void validate(const ModelSpec& spec);

}  // namespace inkmend
