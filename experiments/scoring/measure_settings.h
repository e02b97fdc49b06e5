// What a config may add to the scoring: other programs, and networks that compare images.
#pragma once
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace inkmend {

struct OutsideCommand {
  std::vector<std::string> words{};  // the program and its arguments, with placeholders; empty for none
  std::filesystem::path folder{};    // where it runs; by default the current one
  double seconds = 300;              // that it may take for each image
};

struct OutsideMeasure {
  OutsideCommand command{};
  bool higher_is_better = true;
};

struct MeasureSettings {
  std::filesystem::path lpips{}, dists{};  // weights; empty leaves the measure out
  std::map<std::string, OutsideMeasure> outside{};
};

}  // namespace inkmend
