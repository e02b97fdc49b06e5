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

inline constexpr const char* kLockName = ".lock";

// Keeps other processes out of the folder of a run, a set or a study. Throws, with `remedy`, if one has it.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder,
                      const char* remedy = "wait for that one, or give --out another folder");

 private:
  FileLock lock_;
};

bool is_in_use(const std::filesystem::path& folder);

}  // namespace inkmend
