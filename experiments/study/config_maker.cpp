#include "experiments/study/config_maker.h"

#include "experiments/config/reader.h"
#include "experiments/config/shipped.h"
#include "kernels/core/error.h"

namespace inkmend {

namespace fs = std::filesystem;

Config ConfigMaker::make(const WrittenVariant& variant, const ConfigEntries& from_grid) {
  for (const auto& [key, entry] : variant.keys) {
    if (from_grid.contains(key)) fail("{}: {} is also a key of the grid; keep one", entry.origin, key);
  }
  const fs::path base = base_of(variant);
  ConfigEntries entries = common_entries(base);
  const ConfigEntries overrides = overrides_for(variant, entries);
  lay_over(entries, noted(variant.keys));
  if (small_) lay_over(entries, noted(variant.small));
  lay_over(entries, for_any_model(overrides));
  lay_over(entries, for_any_model(from_grid));
  Config config = read_config(entries, base);
  for (const auto& entry : entries_of(config)) known_.insert(entry.first);
  return config;
}

void ConfigMaker::reject_unused() const {
  for (const auto& entry : overrides_) {
    if (!overridden_.contains(entry.first)) fail("command line: every variant sets {} itself; edit those", entry.first);
  }
  // The files may hold keys for a model or a kind of data that an override has replaced.
  ConfigEntries given = given_;
  std::erase_if(given, [&](const auto& entry) {
    const std::string& key = entry.first;
    return !overrides_.contains(key) && ((key.starts_with("model.") && overrides_.contains("model.name")) ||
                                         (key.starts_with("data.") && overrides_.contains("data.kind")));
  });
  ConfigReader reader(given);
  for (const std::string& key : known_) reader.skip(key);
  reader.reject_unread();
}

fs::path ConfigMaker::base_of(const WrittenVariant& variant) const {
  if (!variant.base && !file_.own.contains("base")) fail("the study names no config; add \"base: CONFIG.yaml\"");
  const ConfigEntry& entry = variant.base ? *variant.base : file_.own.at("base");
  fs::path base;
  ConfigReader({{"base", entry}}).read("base", base);
  return fs::exists(base) ? base : find_config(entry.text, entry.folder);
}

const ConfigEntries& ConfigMaker::common_entries(const fs::path& base) {
  if (common_.contains(base)) return common_.at(base);
  ConfigEntries entries = load_entries(base);
  entries.insert({"model.name", {Config().model.name}});  // so that a variant with another model is seen to change it
  lay_over(entries, for_any_model(file_.common));
  if (small_) lay_over(entries, for_any_model(file_.small));
  return common_[base] = std::move(entries);
}

// An override must not undo what sets a variant apart, be that in its own keys or in its own base.
ConfigEntries ConfigMaker::overrides_for(const WrittenVariant& variant, const ConfigEntries& common) {
  const ConfigEntries& usual = variant.base && file_.own.contains("base") ? common_entries(base_of({})) : common;
  ConfigEntries overrides;
  for (const auto& [key, entry] : overrides_) {
    const auto own = common.find(key), others = usual.find(key);
    const bool differs = own != common.end() && (others == usual.end() || own->second.text != others->second.text ||
                                                 own->second.items != others->second.items);
    if (differs || variant.keys.contains(key)) continue;
    overrides[key] = entry;
    overridden_.insert(key);
  }
  return overrides;
}

const ConfigEntries& ConfigMaker::noted(const ConfigEntries& keys) {
  if (keys.contains("seed"))
    fail("{}: a study has no seed, but a list of them, as in seeds=[1,2,3]", keys.at("seed").origin);
  given_.insert(keys.begin(), keys.end());
  return keys;
}

ConfigEntries ConfigMaker::for_any_model(const ConfigEntries& keys) {
  ConfigEntries tolerant = noted(keys);
  for (auto& entry : tolerant) entry.second.may_be_unknown = true;
  return tolerant;
}

}  // namespace inkmend
