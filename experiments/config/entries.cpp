#include "experiments/config/entries.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <sstream>

#include "experiments/stored_file.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

// With aliases, a few lines can describe a huge or endless tree.
constexpr size_t kMaxBytes = 1 << 20;
constexpr size_t kMaxKeys = 10'000;
constexpr size_t kMaxKeyLength = 200;
constexpr size_t kMaxListLength = 100;
constexpr int kMaxExtends = 32;

ConfigEntry entry_of(const YAML::Node& value, const std::string& key, const std::string& origin) {
  ConfigEntry entry{.text = value.IsScalar() ? value.Scalar() : "", .origin = origin};
  if (!value.IsSequence()) return entry;
  if (value.size() > kMaxListLength) fail("{}: {} has more than {} items", origin, key, kMaxListLength);
  entry.items.emplace();
  for (const YAML::Node& item : value) {
    if (!item.IsScalar()) fail("{}: the items of {} must be plain values, as in [1, 2]", origin, key);
    entry.items->push_back(item.Scalar());
  }
  return entry;
}

struct Flattener {
  fs::path file;
  ConfigEntries entries{};
  std::map<std::string, int> lines{};  // of every key, sections included

  void add(const YAML::Node& map, const std::string& prefix) {
    for (const auto& pair : map) {
      const int line = pair.first.Mark().line + 1;
      const std::string origin = fmt::format("{}:{}", file.string(), line);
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

ConfigEntries flatten(std::string yaml, const fs::path& file) {
  // To yaml-cpp a lone CR ends no line, so an opening comment would swallow the file.
  if (yaml.find('\n') == std::string::npos) std::replace(yaml.begin(), yaml.end(), '\r', '\n');
  Flattener flattener{file};
  try {
    const YAML::Node document = YAML::Load(yaml);
    if (!document.IsMap() && !document.IsNull()) {
      fail("{}: not a config; write YAML lines such as \"train: {{epochs: 4}}\"", file.string());
    }
    if (has_more_than_one_document(yaml)) {
      fail("{}: goes on after its first YAML document; remove the \"---\", stray comma or uneven indent",
           file.string());
    }
    flattener.add(document, "");
  } catch (const YAML::Exception& error) {
    fail("{}:{}: not valid YAML ({}); check the brackets and quotes, and indent with spaces", file.string(),
         error.mark.line + 1, error.msg);
  }
  return flattener.entries;
}

void lay_over(ConfigEntries& base, const ConfigEntries& layer) {
  for (const std::string selector : {"model.name", "data.kind"}) {
    if (!base.contains(selector) || !layer.contains(selector)) continue;
    if (base.at(selector).text == layer.at(selector).text) continue;
    const std::string section = selector.substr(0, selector.find('.') + 1);
    for (auto& [key, entry] : base) entry.may_be_unknown |= key.starts_with(section);
  }
  for (const auto& [key, entry] : layer) base[key] = entry;
}

ConfigEntries with_bases(const ConfigEntries& own, int depth) {
  const auto extends = own.find("extends");
  if (extends == own.end()) return own;
  const ConfigEntry& link = extends->second;
  const fs::path file = (link.folder / link.text).lexically_normal();
  if (link.text.empty()) fail("{}: extends takes the name of one file", link.origin);
  if (!fs::exists(file)) fail("{}: extends {}, which does not exist", link.origin, file.string());
  if (depth == kMaxExtends) fail("{}: extends goes round in a circle, or past {} files", link.origin, kMaxExtends);
  ConfigEntries entries = with_bases(flatten(read_text_file(file, kMaxBytes), file), depth + 1);
  lay_over(entries, own);
  entries.erase("extends");
  return entries;
}

}  // namespace

ConfigEntries load_entries(const fs::path& file) { return parse_entries(read_text_file(file, kMaxBytes), file); }

ConfigEntries parse_entries(const std::string& yaml, const fs::path& file) {
  return with_bases(flatten(yaml, file), 0);
}

void apply_overrides(ConfigEntries& entries, std::span<const std::string> overrides) {
  const std::string origin = "command line";
  ConfigEntries layer;
  for (const std::string& setting : overrides) {
    const size_t equals = setting.find('=');
    if (equals == std::string::npos || equals == 0 || equals > kMaxKeyLength) {
      fail("\"{}\" is not KEY=VALUE; write it like train.epochs=4, without spaces", setting);
    }
    const std::string key = setting.substr(0, equals), text = setting.substr(equals + 1);
    // Only lists go through YAML, so that a path may hold "#" or ": ".
    layer[key] = {.text = text, .origin = origin};
    if (!text.starts_with('[') || !text.ends_with(']')) continue;
    try {
      layer[key].items = entry_of(YAML::Load(text), key, origin).items;
    } catch (const YAML::Exception& error) {
      fail("{}: {} is not a list like [1,2] ({})", origin, setting, error.msg);
    }
  }
  lay_over(entries, layer);
}

std::string emit_entries(std::span<const std::pair<std::string, ConfigEntry>> entries) {
  YAML::Emitter yaml;
  yaml << YAML::BeginMap;
  std::string open_section;
  for (const auto& [key, entry] : entries) {
    const size_t dot = key.find('.');
    const std::string section = dot == std::string::npos ? "" : key.substr(0, dot);
    if (section != open_section) {
      if (!open_section.empty()) yaml << YAML::EndMap;
      if (!section.empty()) yaml << YAML::Key << section << YAML::Value << YAML::BeginMap;
      open_section = section;
    }
    yaml << YAML::Key << key.substr(section.empty() ? 0 : dot + 1) << YAML::Value;
    if (entry.items) {
      yaml << YAML::Flow << *entry.items;
    } else {
      yaml << entry.text;
    }
  }
  if (!open_section.empty()) yaml << YAML::EndMap;
  yaml << YAML::EndMap << YAML::Newline;
  return yaml.c_str();
}

}  // namespace inkmend
