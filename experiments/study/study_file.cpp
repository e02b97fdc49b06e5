#include "experiments/study/study_file.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "data/text/unicode.h"
#include "experiments/config/shipped.h"
#include "experiments/config/yaml_entries.h"
#include "experiments/files/stored_file.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxEntries = 1000, kMaxGridKeys = 32;
constexpr std::array<std::string_view, 6> kOwnKeys{"title", "base", "seeds", "compare_to", "measures", "gallery"};

bool is_own_key(std::string_view key) { return std::find(kOwnKeys.begin(), kOwnKeys.end(), key) != kOwnKeys.end(); }

// Titles and names go into the report. Paths may be in any encoding.
void require_utf8(const std::string& text, const std::string& origin) {
  if (!is_utf8(text)) fail("{}: is not UTF-8 text; save the file as UTF-8", origin);
}

struct Item {
  std::string name, origin;
  YAML::Node value;
};

class StudyReader {
 public:
  explicit StudyReader(fs::path file) : file_(std::move(file)) {}

  StudyFile read(int depth) const {
    const YAML::Node document = parse_yaml_map(read_text_file(file_, kMaxYamlBytes), file_);
    const std::vector<Item> items = items_of({"a study", file_.string(), document});
    StudyFile study;
    if (document["extends"]) {
      const Item link{"extends", origin_of(document["extends"], file_), document["extends"]};
      study = StudyReader(extended_file(entry(link), depth)).read(depth + 1);
    }
    if (document["variants"] || document["grid"]) {
      study = {study.own, study.common, study.small};
      study.own.erase("compare_to");
    }
    for (const Item& item : items) add(item, study);
    return study;
  }

 private:
  void add(const Item& item, StudyFile& study) const {
    if (is_own_key(item.name)) {
      study.own[item.name] = entry(item);
      if (item.name == "title") require_utf8(item.value.Scalar(), item.origin);
    } else if (item.name == "set") {
      lay_over(study.common, keys_of(item));
    } else if (item.name == "small") {
      lay_over(study.small, keys_of(item));
    } else if (item.name == "variants") {
      for (const Item& variant : items_of(item)) study.variants.push_back(variant_of(variant));
    } else if (item.name == "grid") {
      for (const Item& axis : items_of(item)) add_axes(axis, study.grid);
    } else if (item.name == "paper") {
      study.paper.clear();
      for (const Item& variant : items_of(item)) study.paper[variant.name] = keys_of(variant);
    } else if (item.name != "extends") {
      fail(
          "{}: {} is no key of a study; those are {}, variants, grid, paper, small and extends, and the keys of its "
          "configs go under set",
          item.origin, item.name, fmt::join(kOwnKeys, ", "));
    }
  }

  WrittenVariant variant_of(const Item& item) const {
    WrittenVariant variant{item.name};
    for (const auto& [key, value] : keys_of(item)) {
      constexpr std::string_view kSmall = "small.";
      if (key == "base") {
        variant.base = value;
      } else if (key.starts_with(kSmall)) {
        variant.small[key.substr(kSmall.size())] = value;
      } else {
        variant.keys[key] = value;
      }
    }
    return variant;
  }

  void add_axes(const Item& item, std::vector<GridAxis>& grid) const {
    if (grid.size() == kMaxGridKeys) fail("{}: the grid is over the limit of {} keys", item.origin, kMaxGridKeys);
    if (item.value.IsMap() && item.value.size() > 0) {
      for (const Item& inner : items_of(item))
        add_axes({item.name + "." + inner.name, inner.origin, inner.value}, grid);
      return;
    }
    if (!item.value.IsSequence() || item.value.size() == 0 || item.value.size() > kMaxListLength) {
      fail("{}: {} of the grid takes a list of 1 to {} values, as in [1, 2]", item.origin, item.name, kMaxListLength);
    }
    for (const GridAxis& other : grid) {
      if (other.key == item.name) fail("{}: {} is in the grid twice; keep one", item.origin, item.name);
    }
    GridAxis& axis = grid.emplace_back(GridAxis{item.name});
    for (const YAML::Node& value : item.value) axis.values.push_back(entry({item.name, item.origin, value}));
  }

  std::vector<Item> items_of(const Item& map) const {
    require_map(map);
    if (map.value.size() > kMaxEntries)
      fail("{}: {} is over the limit of {} entries", map.origin, map.name, kMaxEntries);
    std::vector<Item> items;
    std::set<std::string> names;
    for (const auto& pair : map.value) {
      const std::string origin = origin_of(pair.first, file_), name = pair.first.Scalar();
      if (name.empty() || name.size() > kMaxKeyLength) {
        fail("{}: a name must be plain text of 1 to {} bytes; put it in quotes", origin, kMaxKeyLength);
      }
      require_utf8(name, origin);
      if (!names.insert(name).second) fail("{}: {} is given twice in {}; keep one", origin, name, map.name);
      items.push_back({name, origin, pair.second});
    }
    return items;
  }

  ConfigEntries keys_of(const Item& item) const {
    require_map(item);
    return flatten(item.value, file_);
  }

  ConfigEntry entry(const Item& item) const {
    if (item.value.IsMap()) fail("{}: {} takes a plain value or a list", item.origin, item.name);
    ConfigEntry entry = entry_of(item.value, item.name, item.origin);
    entry.folder = file_.parent_path();
    return entry;
  }

  static void require_map(const Item& item) {
    if (item.value.IsMap() || item.value.IsNull()) return;
    fail("{}: {} takes entries of the form \"KEY: VALUE\", with a space after the colon and no dash before them",
         item.origin, item.name);
  }

  fs::path file_;
};

void replace_axis(const std::string& key, const ConfigEntry& list, std::vector<GridAxis>& grid) {
  if (!list.items || list.items->empty()) fail("{}: grid.{} takes a list, as in [1,2]", list.origin, key);
  GridAxis axis{key};
  for (const std::string& item : *list.items) axis.values.push_back({.text = item, .origin = list.origin});
  const auto old = std::find_if(grid.begin(), grid.end(), [&](const GridAxis& other) { return other.key == key; });
  (old == grid.end() ? grid.emplace_back() : *old) = axis;
}

}  // namespace

StudyFile read_study_file(const fs::path& file) { return StudyReader(find_config(file)).read(0); }

ConfigEntries take_overrides(StudyFile& study, std::span<const std::string> overrides) {
  constexpr std::string_view kGrid = "grid.";
  ConfigEntries for_configs;
  for (const auto& [key, entry] : with_overrides({}, overrides)) {
    if (is_own_key(key)) {
      study.own[key] = entry;
    } else if (key == "paper" && entry.text == "none") {
      study.paper.clear();
    } else if (key.starts_with(kGrid)) {
      replace_axis(key.substr(kGrid.size()), entry, study.grid);
    } else {
      for_configs[key] = entry;
    }
  }
  for (const GridAxis& axis : study.grid) {
    if (!for_configs.contains(axis.key)) continue;
    fail("command line: {} is a key of the study's grid; give its values as grid.{}=[1,2]", axis.key, axis.key);
  }
  return for_configs;
}

}  // namespace inkmend
