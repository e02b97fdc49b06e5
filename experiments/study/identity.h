// Names that are equal for equal runs and equal datasets, so that each is made once.
#pragma once
#include "experiments/config/config.h"

namespace inkmend {

// A name depends on the keys that differ from their defaults, so a release that adds a key keeps it. Files count by
// their content, so moving them keeps it and editing them does not.
class Identities {
 public:
  std::string of_dataset(const Config& config);         // "form-0123456789ab"
  std::string of_training(const Config& config);        // "hybrid-0123456789ab", whatever the seed and the scoring keys
  static std::string of_scoring(const Config& config);  // "+0123456789ab", or nothing without such keys
  std::string of_gallery(const std::filesystem::path& folder);  // "gallery-0123456789ab"

 private:
  std::string hash_of(const Config& config, const std::function<bool(const std::string& key)>& counts);
  const std::string& content_of(const std::string& key, const std::filesystem::path& path);

  std::map<std::filesystem::path, std::string> contents_;
};

}  // namespace inkmend
