#pragma once
#include <filesystem>

namespace inkmend {

// An exclusive lock between processes, which ends with this object or with its process, however that dies.
// On a file system without locks, as on some clusters, every process gets it.
class FileLock {
 public:
  // Makes `file` if need be, and does not lock it yet.
  explicit FileLock(const std::filesystem::path& file);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  bool try_lock();
  void lock();

 private:
  int descriptor_;
};

}  // namespace inkmend
