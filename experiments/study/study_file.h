// A study as written, over the studies that it extends, before any config is made of it.
#pragma once
#include "experiments/config/entries.h"

namespace inkmend {

struct WrittenVariant {
  std::string name;
  std::optional<ConfigEntry> base{};
  ConfigEntries keys{}, small{};
};

struct GridAxis {
  std::string key;
  std::vector<ConfigEntry> values{};
};

struct StudyFile {
  ConfigEntries own{};  // title, base, seeds, compare_to, measures and gallery
  ConfigEntries common{}, small{};
  std::vector<WrittenVariant> variants{};
  std::vector<GridAxis> grid{};
  std::map<std::string, ConfigEntries> paper{};  // by the name of the variant
};

StudyFile read_study_file(const std::filesystem::path& file);

// Applies the KEY=VALUE that are the study's own or its grid's, and returns the others, which are for its configs.
ConfigEntries take_overrides(StudyFile& study, std::span<const std::string> overrides);

}  // namespace inkmend
