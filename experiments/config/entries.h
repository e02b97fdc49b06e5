// A config as written: its files and overrides flattened to dotted keys, before any value is interpreted.
#pragma once
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace inkmend {

struct ConfigEntry {
  std::string text;                                 // empty where the key was given no value
  std::optional<std::vector<std::string>> items{};  // set if the value is a list
  std::string origin{};                             // "FILE:LINE" or "command line"
  std::filesystem::path folder{};                   // where a relative path starts
  bool may_be_unknown = false;                      // inherited from a config of another model or data kind
  bool is_path = false;                             // known only of entries that were made from a Config
};

using ConfigEntries = std::map<std::string, ConfigEntry>;

// The keys of `file`, over those of the files that it extends.
ConfigEntries load_entries(const std::filesystem::path& file);

// The same for text that stands in for the content of `file`.
ConfigEntries parse_entries(const std::string& yaml, const std::filesystem::path& file);

// Each override is KEY=VALUE; of two with one key, the later wins.
ConfigEntries with_overrides(ConfigEntries entries, std::span<const std::string> overrides);

void lay_over(ConfigEntries& base, const ConfigEntries& layer);

// Nested YAML that parse_entries turns back into `entries`. The keys of a section must be adjacent.
std::string emit_entries(std::span<const std::pair<std::string, ConfigEntry>> entries);

}  // namespace inkmend
