#include "experiments/config/yaml_file.h"

#include <yaml-cpp/eventhandler.h>

#include <algorithm>
#include <sstream>

#include "experiments/config/shipped.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxKeys = 10'000;
constexpr size_t kMaxListLength = 100;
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
      if (key.size() > kMaxKeyLength || lines.size() == kMaxKeys) {
        fail("{}: too many or too deeply nested keys for a config; check its aliases", origin);
      }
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

struct ValueCounter : YAML::EventHandler {
  int values = 0;

  void OnScalar(const YAML::Mark&, const std::string&, YAML::anchor_t, const std::string&) override { ++values; }
  void OnDocumentStart(const YAML::Mark&) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
  void OnAlias(const YAML::Mark&, YAML::anchor_t) override {}
  void OnSequenceStart(const YAML::Mark&, const std::string&, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(const YAML::Mark&, const std::string&, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnMapEnd() override {}
};

// YAML::Load ignores what follows the first document, and YAML::LoadAll never returns from a stray comma.
bool has_more_than_one_document(const std::string& yaml) {
  std::istringstream in(yaml);
  YAML::Parser parser(in);
  ValueCounter first, rest;
  parser.HandleNextDocument(first);
  parser.HandleNextDocument(rest);  // a closing "---" opens an empty one
  return rest.values > 0 || parser.HandleNextDocument(rest);
}

}  // namespace

YAML::Node parse_yaml(std::string yaml, const fs::path& file) {
  // To yaml-cpp a lone CR ends no line, so an opening comment would swallow the file.
  if (yaml.find('\n') == std::string::npos) std::replace(yaml.begin(), yaml.end(), '\r', '\n');
  try {
    const YAML::Node document = YAML::Load(yaml);
    if (!document.IsMap() && !document.IsNull()) {
      fail("{}: not a config; write YAML lines such as \"train: {{epochs: 4}}\"", file.string());
    }
    if (has_more_than_one_document(yaml)) {
      fail("{}: goes on after its first YAML document; remove the \"---\", stray comma or uneven indent",
           file.string());
    }
    return document;
  } catch (const YAML::Exception& error) {
    fail("{}:{}: not valid YAML ({}); check the brackets and quotes, and indent with spaces", file.string(),
         error.mark.line + 1, error.msg);
  }
}

std::string origin_of(const YAML::Node& node, const fs::path& file) {
  return fmt::format("{}:{}", file.string(), node.Mark().line + 1);
}

ConfigEntry entry_of(const YAML::Node& value, const std::string& key, const std::string& origin) {
  ConfigEntry entry{.text = value.IsScalar() ? value.Scalar() : "", .origin = origin};
  if (!value.IsSequence()) return entry;
  if (value.size() > kMaxListLength) fail("{}: {} has more than {} items", origin, key, kMaxListLength);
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
  fs::path file = find_config(link.text, link.folder).lexically_normal();
  if (link.text.empty()) fail("{}: extends takes the name of one file", link.origin);
  if (!fs::exists(file)) fail("{}: extends {}, which does not exist", link.origin, file.string());
  if (depth == kMaxExtends) fail("{}: extends goes round in a circle, or past {} files", link.origin, kMaxExtends);
  return file;
}

}  // namespace inkmend
