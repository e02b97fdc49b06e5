// YAML as people write it, for configs, studies and lists of fields.
#pragma once

#include <yaml-cpp/yaml.h>

#include <string_view>

namespace inkmend {

// Bytes and values are counted with every alias written out, since a few lines can describe a huge tree.
inline constexpr size_t kMaxYamlBytes = 2 << 20, kMaxYamlValues = 300'000, kMaxYamlDepth = 32;

// The one document of the text, with each `<<` merged. It is within the limits, so a reader may walk all of it.
// Errors begin with `name`, and the line where there is one.
YAML::Node parse_yaml(std::string_view text, std::string_view name);

// Why parse_yaml refuses this key or value unless it is in quotes; empty if it does not.
std::string_view typing_mistake_in(std::string_view scalar);

}  // namespace inkmend
