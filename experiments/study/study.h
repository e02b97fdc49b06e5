// A study as its file describes it: variants of one config, each to be trained with every seed.
#pragma once
#include <map>

#include "experiments/config/config.h"

namespace inkmend {

struct GridValue {
  std::string key, text;
  std::optional<double> number{};  // if the text is one
};

struct Variant {
  std::string name;                       // any text, and unique in its study
  std::string family{};                   // the name without its grid values; empty if the study has only a grid
  std::vector<GridValue> grid{};          // one for each key of the study's grid, in its order
  std::map<std::string, double> paper{};  // published figures, by measure
  Config config{};                        // with the first seed
};

struct Study {
  std::string title;
  bool small = false;  // whether this is its small scale
  std::vector<Variant> variants{};
  std::vector<uint64_t> seeds{};
  size_t reference = 0;                 // the variant that the others are compared against
  std::vector<std::string> measures{};  // the columns of its tables; empty for all
  std::filesystem::path gallery{};      // a folder of pages without a clean version, to show under every variant
};

// Throws unless every variant is a sound config. An override is KEY=VALUE, for a key of the study or of all configs.
Study load_study(const std::filesystem::path& file, std::span<const std::string> overrides = {}, bool small = false);

}  // namespace inkmend
