#pragma once

#include <filesystem>

namespace inkmend {

// A folder that appears only once all its files are written, so that some of them never pass for all.
// One that is there already is written in place.
class AtomicFolder {
 public:
  explicit AtomicFolder(std::filesystem::path path);  // clears what a killed writer left
  AtomicFolder(const AtomicFolder&) = delete;
  AtomicFolder& operator=(const AtomicFolder&) = delete;
  ~AtomicFolder();  // removes what was not finished

  // Where the files go. The first of them makes it.
  const std::filesystem::path& place() const { return is_new_ ? aside_ : path_; }
  void finish() const;

 private:
  std::filesystem::path path_, aside_;
  bool is_new_;
};

}  // namespace inkmend
