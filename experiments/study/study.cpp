#include "experiments/study/study.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "experiments/config/reader.h"
#include "experiments/scoring/score_sheet.h"
#include "experiments/study/config_maker.h"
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

size_t variant_named(const Study& study, const std::string& name, const std::string& key, const std::string& origin) {
  std::vector<std::string_view> names;
  for (const Variant& variant : study.variants) {
    if (variant.name == name) return names.size();
    names.push_back(variant.name);
  }
  fail("{}: there is no variant \"{}\"; give {} one of \"{}\"", origin, name, key, fmt::join(names, "\", \""));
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

void require_measure(const Study& study, const std::string& name, const std::string& origin) {
  std::set<std::string> known{"lpips", "dists"};
  for (const Measure& measure : kMeasures) known.emplace(measure.name);
  for (const TextMeasure& measure : kTextMeasures) known.emplace(measure.name);
  for (const DigitMeasure& measure : kDigitMeasures) known.emplace(measure.name);
  if (known.contains(name)) return;
  for (const Variant& variant : study.variants) {
    if (variant.config.measures.outside.contains(name)) return;
  }
  fail("{}: no variant has the measure {}; inkmend's own are {}", origin, name, fmt::join(known, ", "));
}

// A measure that a config adds is shown, whether or not the study lists it.
void read_measures(const ConfigEntries& own, Study& study) {
  std::vector<std::string> listed;
  ConfigReader(own).read("measures", listed);
  if (listed.empty()) return;
  for (const std::string& name : listed) require_measure(study, name, own.at("measures").origin);
  for (const Variant& variant : study.variants) {
    for (const std::string& name : names_of(variant.config.measures)) listed.push_back(name);
  }
  std::set<std::string> shown;
  for (const std::string& name : listed) {
    if (shown.insert(name).second) study.measures.push_back(name);
  }
}

// A grid from the command line may lack the variants that the file's figures are for.
void read_paper_figures(const StudyFile& file, bool grid_is_replaced, Study& study) {
  for (const auto& by_variant : file.paper) {
    const auto is_it = [&](const Variant& variant) { return variant.name == by_variant.first; };
    if (grid_is_replaced && std::none_of(study.variants.begin(), study.variants.end(), is_it)) continue;
    ConfigReader figures(by_variant.second);
    for (const auto& [measure, entry] : by_variant.second) {
      require_measure(study, measure, entry.origin);
      figures.read(measure,
                   study.variants[variant_named(study, by_variant.first, "paper", entry.origin)].paper[measure]);
    }
  }
}

}  // namespace

Study load_study(const fs::path& file, std::span<const std::string> overrides, bool small) {
  StudyFile written = read_study_file(file);
  ConfigMaker maker(written, small, take_overrides(written, overrides));
  const auto is_small = [](const WrittenVariant& variant) { return !variant.small.empty(); };
  if (small && written.small.empty() && std::none_of(written.variants.begin(), written.variants.end(), is_small)) {
    fail("{} has no small scale; add its keys under \"small:\", or leave out --small", file.string());
  }
  if (written.variants.empty()) written.variants.push_back({written.grid.empty() ? "base" : ""});

  Study study{file.stem().stem().string(), small};
  std::set<std::string> names;
  for (Cell& cell : cells_of(written)) {
    const std::string& name = cell.variant.name;
    if (!names.insert(name).second) fail("{}: the grid gives \"{}\" twice; keep one", file.string(), name);
    try {
      cell.variant.config = maker.make(*cell.written, cell.from_grid);
    } catch (const std::runtime_error& error) {
      fail("variant \"{}\": {}", name, error.what());
    }
    study.variants.push_back(std::move(cell.variant));
  }
  maker.reject_unused();

  ConfigReader own(written.own);
  own.read("title", study.title);
  own.read("gallery", study.gallery);
  if (const auto reference = written.own.find("compare_to"); reference != written.own.end()) {
    study.reference = variant_named(study, reference->second.text, "compare_to", reference->second.origin);
  }
  read_seeds(written.own, study);
  read_measures(written.own, study);
  const auto is_of_grid = [](const std::string& setting) { return setting.starts_with("grid."); };
  read_paper_figures(written, std::any_of(overrides.begin(), overrides.end(), is_of_grid), study);
  return study;
}

}  // namespace inkmend
