// From YAML to entries, for the readers of configs and studies.
#pragma once
#include "data/yaml_document.h"
#include "experiments/config/entries.h"

namespace inkmend {

inline constexpr size_t kMaxKeyLength = 200, kMaxListLength = 1000;

// The document of a config or a study, which is a map or empty.
YAML::Node parse_yaml_map(const std::string& yaml, const std::filesystem::path& file);

// "FILE:LINE"
std::string origin_of(const YAML::Node& node, const std::filesystem::path& file);

// Of a plain value, or a list of those.
ConfigEntry entry_of(const YAML::Node& value, const std::string& key, const std::string& origin);

// Nested maps as dotted keys. A key that is given twice is an error.
ConfigEntries flatten(const YAML::Node& map, const std::filesystem::path& file);

// The file that an `extends` names, which is number `depth` in its chain.
std::filesystem::path extended_file(const ConfigEntry& link, int depth);

}  // namespace inkmend
