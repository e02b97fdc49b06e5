// Makes each variant's config from the layers of a study.
#pragma once
#include <set>

#include "experiments/config/config.h"
#include "experiments/study/study_file.h"

namespace inkmend {

class ConfigMaker {
 public:
  // Keeps a reference to the file.
  ConfigMaker(const StudyFile& file, bool small, ConfigEntries overrides)
      : file_(file), small_(small), overrides_(std::move(overrides)) {}

  Config make(const WrittenVariant& variant, const ConfigEntries& from_grid);

  // Afterwards. A key for all variants, such as model.depth, need only be one that some of them have.
  void reject_unused() const;

 private:
  std::filesystem::path base_of(const WrittenVariant& variant) const;
  const ConfigEntries& common_entries(const std::filesystem::path& base);
  ConfigEntries overrides_for(const WrittenVariant& variant, const ConfigEntries& common);
  const ConfigEntries& noted(const ConfigEntries& keys);
  ConfigEntries for_any_model(const ConfigEntries& keys);

  const StudyFile& file_;
  bool small_;
  ConfigEntries overrides_, given_;
  std::map<std::filesystem::path, ConfigEntries> common_;  // by base
  std::set<std::string> known_, overridden_;
};

}  // namespace inkmend
