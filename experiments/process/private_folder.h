#pragma once
#include "experiments/process/child_process.h"

namespace inkmend {

// A new folder under TMPDIR. It goes with this object, or with this process, however that ends.
class PrivateFolder {
 public:
  PrivateFolder();
  PrivateFolder(const PrivateFolder&) = delete;
  PrivateFolder& operator=(const PrivateFolder&) = delete;
  ~PrivateFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  Keeper keeper_;
};

}  // namespace inkmend
