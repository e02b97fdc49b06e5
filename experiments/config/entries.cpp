#include "experiments/config/entries.h"

#include "experiments/config/shipped.h"
#include "experiments/config/yaml_entries.h"
#include "experiments/files/stored_file.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

ConfigEntries with_bases(const std::string& yaml, const fs::path& file, int depth) {
  ConfigEntries own = flatten(parse_yaml_map(yaml, file), file);
  const auto link = own.extract("extends");
  if (!link) return own;
  const fs::path base = extended_file(link.mapped(), depth);
  ConfigEntries entries = with_bases(read_text_file(base, kMaxYamlBytes), base, depth + 1);
  lay_over(entries, own);
  return entries;
}

// Only lists go through YAML, so that a path may hold "#" or ": ".
std::optional<std::vector<std::string>> items_in(const std::string& text, const std::string& key,
                                                 const std::string& origin) {
  if (!text.starts_with('[') || !text.ends_with(']')) return {};
  YAML::Node list;
  try {
    list = parse_yaml(text, origin);
  } catch (const std::runtime_error&) {
    return {};  // it may be a folder such as "[1990] letters [old]"; a key that takes a list says so
  }
  return entry_of(list, key, origin).items;
}

}  // namespace

ConfigEntries load_entries(const fs::path& file) {
  const fs::path found = find_config(file);
  return parse_entries(read_text_file(found, kMaxYamlBytes), found);
}

ConfigEntries parse_entries(const std::string& yaml, const fs::path& file) { return with_bases(yaml, file, 0); }

void lay_over(ConfigEntries& base, const ConfigEntries& layer) {
  for (const std::string selector : {"model.name", "data.kind"}) {
    if (!base.contains(selector) || !layer.contains(selector)) continue;
    if (base.at(selector).text == layer.at(selector).text) continue;
    const std::string section = selector.substr(0, selector.find('.') + 1);
    for (auto& [key, entry] : base) entry.may_be_unknown |= key.starts_with(section);
  }
  for (const auto& [key, entry] : layer) base[key] = entry;
}

ConfigEntries with_overrides(ConfigEntries entries, std::span<const std::string> overrides) {
  const std::string origin = "command line";
  ConfigEntries layer;
  for (const std::string& setting : overrides) {
    const size_t equals = setting.find('=');
    if (equals == std::string::npos || equals == 0 || equals > kMaxKeyLength) {
      fail("\"{}\" is not KEY=VALUE; write it like train.epochs=4, without spaces", setting);
    }
    const std::string key = setting.substr(0, equals), text = setting.substr(equals + 1);
    layer[key] = {.text = text, .items = items_in(text, key, origin), .origin = origin};
  }
  lay_over(entries, layer);
  return entries;
}

}  // namespace inkmend
