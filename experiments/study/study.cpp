#include "experiments/study/study.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "experiments/config/reader.h"
#include "experiments/study/study_file.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxVariants = 1000, kMaxRuns = 10'000;

// A variant with one value for each key of the grid.
struct Cell {
  const WrittenVariant* written;
  Variant variant;
  ConfigEntries from_grid{};
};

GridValue grid_value(const std::string& key, const ConfigEntry& value) {
  if (value.items) return {key, fmt::format("[{}]", fmt::join(*value.items, ", "))};
  return {key, value.text, real_in(value.text)};
}

std::vector<Cell> cells_of(const StudyFile& file) {
  std::vector<Cell> cells;
  for (const WrittenVariant& written : file.variants) cells.push_back({&written, {written.name, written.name}});
  for (const GridAxis& axis : file.grid) {
    if (cells.size() * axis.values.size() > kMaxVariants) {
      fail("{}: the grid gives more than {} variants; split the study", axis.values[0].origin, kMaxVariants);
    }
    std::vector<Cell> crossed;
    for (const Cell& cell : cells) {
      for (const ConfigEntry& value : axis.values) {
        Cell& next = crossed.emplace_back(cell);
        next.from_grid[axis.key] = value;
        const GridValue& added = next.variant.grid.emplace_back(grid_value(axis.key, value));
        next.variant.name += fmt::format("{}{}={}", cell.variant.name.empty() ? "" : ", ", added.key, added.text);
      }
    }
    cells = std::move(crossed);
  }
  return cells;
}

// Makes the variants' configs. A key for all of them, such as model.depth, need only be one that some of them have.
class ConfigMaker {
 public:
  ConfigMaker(const StudyFile& file, bool small, ConfigEntries overrides)
      : file_(file), small_(small), overrides_(std::move(overrides)) {}

  Config make(const Cell& cell) {
    const WrittenVariant& written = *cell.written;
    const fs::path base = base_of(written);
    ConfigEntries entries = load_entries(base), overrides = overrides_;
    entries.insert({"model.name", {Config().model.name}});  // so that a variant with another model is seen to change it
    std::erase_if(overrides, [&](const auto& entry) { return written.keys.contains(entry.first); });
    lay_over(entries, shared(file_.common));
    if (small_) lay_over(entries, shared(file_.small));
    lay_over(entries, without_seed(written.keys));
    if (small_) lay_over(entries, without_seed(written.small));
    lay_over(entries, shared(overrides));
    lay_over(entries, shared(cell.from_grid));
    Config config = read_config(entries, base);
    for (const auto& entry : entries_of(config)) known_.insert(entry.first);
    return config;
  }

  // The files may also hold keys for a kind of data or model that an override has replaced.
  void reject_unknown() const {
    ConfigEntries given = shared_;
    std::erase_if(given, [&](const auto& entry) {
      const std::string& key = entry.first;
      return !overrides_.contains(key) && ((key.starts_with("model.") && overrides_.contains("model.name")) ||
                                           (key.starts_with("data.") && overrides_.contains("data.kind")));
    });
    ConfigReader reader(given);
    for (const std::string& key : known_) reader.skip(key);
    reader.reject_unread();
  }

 private:
  fs::path base_of(const WrittenVariant& variant) const {
    if (!variant.base && !file_.own.contains("base")) fail("the study names no config; add \"base: CONFIG.yaml\"");
    fs::path base;
    ConfigReader({{"base", variant.base ? *variant.base : file_.own.at("base")}}).read("base", base);
    return base;
  }

  static const ConfigEntries& without_seed(const ConfigEntries& keys) {
    if (!keys.contains("seed")) return keys;
    fail("{}: a study has no seed, but a list of them, as in seeds=[1,2,3]", keys.at("seed").origin);
  }

  ConfigEntries shared(ConfigEntries keys) {
    shared_.insert(without_seed(keys).begin(), keys.cend());
    for (auto& entry : keys) entry.second.may_be_unknown = true;
    return keys;
  }

  const StudyFile& file_;
  bool small_;
  ConfigEntries overrides_, shared_;
  std::set<std::string> known_;
};

size_t variant_named(const Study& study, const std::string& name, const std::string& origin) {
  std::vector<std::string_view> names;
  for (const Variant& variant : study.variants) {
    if (variant.name == name) return names.size();
    names.push_back(variant.name);
  }
  fail("{}: there is no variant \"{}\"; there are \"{}\"", origin, name, fmt::join(names, "\", \""));
}

void read_seeds(const ConfigEntries& own, Study& study) {
  study.seeds = {study.variants[0].config.trainer.seed};
  ConfigReader(own).read("seeds", study.seeds, Bounds{.low = 0});
  if (study.seeds.empty() || std::set(study.seeds.begin(), study.seeds.end()).size() != study.seeds.size()) {
    fail("{}: seeds must hold at least one seed, and none twice", own.at("seeds").origin);
  }
  if (study.seeds.size() * study.variants.size() > kMaxRuns) {
    fail("{} variants with {} seeds are more than {} runs; split the study", study.variants.size(), study.seeds.size(),
         kMaxRuns);
  }
  for (Variant& variant : study.variants) variant.config.trainer.seed = study.seeds[0];
}

std::vector<std::string> names_of(const MeasureSettings& added) {
  std::vector<std::string> names;
  if (!added.lpips.empty()) names.emplace_back("lpips");
  if (!added.dists.empty()) names.emplace_back("dists");
  for (const auto& outside : added.outside) names.push_back(outside.first);
  return names;
}

// A measure that a config adds is shown, whether or not the study lists it.
void read_measures(const ConfigEntries& own, Study& study) {
  std::vector<std::string>& shown = study.measures;
  ConfigReader(own).read("measures", shown);
  if (shown.empty()) return;
  std::set<std::string> known;
  for (const Measure& measure : kMeasures) known.emplace(measure.name);
  for (const TextMeasure& measure : kTextMeasures) known.emplace(measure.name);
  for (const DigitMeasure& measure : kDigitMeasures) known.emplace(measure.name);
  for (const Variant& variant : study.variants) {
    for (const std::string& name : names_of(variant.config.measures)) {
      known.insert(name);
      if (std::find(shown.begin(), shown.end(), name) == shown.end()) shown.push_back(name);
    }
  }
  for (const std::string& name : shown) {
    if (known.contains(name)) continue;
    fail("{}: no variant has the measure {}; there are {}", own.at("measures").origin, name, fmt::join(known, ", "));
  }
}

// A grid from the command line may lack the variants that the file's figures are for.
void read_paper_figures(const StudyFile& file, bool grid_is_replaced, Study& study) {
  for (const auto& by_variant : file.paper) {
    const auto is_it = [&](const Variant& variant) { return variant.name == by_variant.first; };
    if (grid_is_replaced && std::none_of(study.variants.begin(), study.variants.end(), is_it)) continue;
    ConfigReader figures(by_variant.second);
    for (const auto& [measure, entry] : by_variant.second) {
      figures.read(measure, study.variants[variant_named(study, by_variant.first, entry.origin)].paper[measure]);
    }
  }
}

}  // namespace

Study load_study(const fs::path& path, std::span<const std::string> overrides, bool small) {
  StudyFile file = read_study_file(path);
  ConfigMaker maker(file, small, take_overrides(file, overrides));
  const auto is_small = [](const WrittenVariant& variant) { return !variant.small.empty(); };
  if (small && file.small.empty() && std::none_of(file.variants.begin(), file.variants.end(), is_small)) {
    fail("{} has no small scale; add its keys under \"small:\", or leave out --small", path.string());
  }
  if (file.variants.empty()) file.variants.push_back({file.grid.empty() ? "base" : ""});

  Study study{path.stem().stem().string(), small};
  std::set<std::string> names;
  for (Cell& cell : cells_of(file)) {
    const std::string& name = cell.variant.name;
    if (!names.insert(name).second) fail("{}: the grid gives \"{}\" twice; keep one", path.string(), name);
    try {
      cell.variant.config = maker.make(cell);
    } catch (const std::runtime_error& error) {
      fail("variant \"{}\": {}", name, error.what());
    }
    study.variants.push_back(std::move(cell.variant));
  }
  maker.reject_unknown();

  ConfigReader own(file.own);
  own.read("title", study.title);
  own.read("gallery", study.gallery);
  if (const auto reference = file.own.find("compare_to"); reference != file.own.end()) {
    study.reference = variant_named(study, reference->second.text, reference->second.origin);
  }
  read_seeds(file.own, study);
  read_measures(file.own, study);
  const auto is_of_grid = [](const std::string& setting) { return setting.starts_with("grid."); };
  read_paper_figures(file, std::any_of(overrides.begin(), overrides.end(), is_of_grid), study);
  return study;
}

}  // namespace inkmend
