#include "experiments/config/yaml_entries.h"

#include "experiments/config/reader.h"
#include "experiments/config/shipped.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxKeys = 1000;
constexpr int kMaxExtends = 32;

struct Flattener {
  fs::path file;
  ConfigEntries entries{};
  std::map<std::string, int> lines{};  // of every key, sections included

  void add(const YAML::Node& map, const std::string& prefix) {
    for (const auto& pair : map) {
      const int line = pair.first.Mark().line + 1;
      const std::string origin = origin_of(pair.first, file);
      if (!pair.first.IsScalar()) fail("{}: a key must be a plain name", origin);
      const std::string key = prefix + pair.first.Scalar();
      if (key.size() > kMaxKeyLength) fail("{}: a key is over the limit of {} bytes", origin, kMaxKeyLength);
      if (lines.size() == kMaxKeys) fail("{}: passes the limit of {} keys in a config", origin, kMaxKeys);
      const auto [first, is_new] = lines.emplace(key, line);
      if (!is_new) fail("{}: {} is given twice, on lines {} and {}; keep one", file.string(), key, first->second, line);
      if (pair.second.IsMap()) {
        add(pair.second, key + ".");
      } else {
        entries[key] = entry_of(pair.second, key, origin);
        entries[key].folder = file.parent_path();
      }
    }
  }
};

}  // namespace

YAML::Node parse_yaml_map(const std::string& yaml, const fs::path& file) {
  const YAML::Node document = parse_yaml(yaml, file.string());
  if (document.IsMap() || document.IsNull()) return document;
  fail("{}: not a config; write YAML lines such as \"train: {{epochs: 4}}\"", file.string());
}

std::string origin_of(const YAML::Node& node, const fs::path& file) {
  return fmt::format("{}:{}", file.string(), node.Mark().line + 1);
}

ConfigEntry entry_of(const YAML::Node& value, const std::string& key, const std::string& origin) {
  ConfigEntry entry{.text = value.IsScalar() ? value.Scalar() : "", .origin = origin};
  if (!value.IsSequence()) return entry;
  if (value.size() > kMaxListLength)
    fail("{}: {} is over the limit of {} items in a list", origin, key, kMaxListLength);
  entry.items.emplace();
  for (const YAML::Node& item : value) {
    if (!item.IsScalar())
      fail("{}: the items of {} must be plain values, as in [1, 2]; put quotes around one with braces", origin, key);
    entry.items->push_back(item.Scalar());
  }
  return entry;
}

ConfigEntries flatten(const YAML::Node& map, const fs::path& file) {
  Flattener flattener{file};
  flattener.add(map, "");
  return flattener.entries;
}

fs::path extended_file(const ConfigEntry& link, int depth) {
  fs::path file = find_config(with_home(link.text), link.folder).lexically_normal();
  if (link.text.empty()) fail("{}: extends takes the name of one file", link.origin);
  if (!fs::exists(file)) fail("{}: extends {}, which does not exist", link.origin, file.string());
  if (depth == kMaxExtends)
    fail("{}: extends goes round in a circle, or past the limit of {} files", link.origin, kMaxExtends);
  return file;
}

}  // namespace inkmend
