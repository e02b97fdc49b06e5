#include "experiments/files/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "kernels/core/error.h"

namespace inkmend {

FileLock::FileLock(const std::filesystem::path& file) {
  std::error_code error;
  std::filesystem::create_directories(std::filesystem::absolute(file).parent_path(), error);
  descriptor_ = error ? -1 : open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor_ >= 0) return;
  if (!error) error.assign(errno, std::generic_category());
  fail("cannot write in {}: {}; choose a writable folder with free space", file.parent_path().string(),
       error.message());
}

FileLock::~FileLock() { close(descriptor_); }

bool FileLock::try_lock() { return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

void FileLock::lock() { flock(descriptor_, LOCK_EX); }

FolderLock::FolderLock(const std::filesystem::path& folder, const char* remedy) : lock_(folder / kLockName) {
  if (!lock_.try_lock()) fail("{} is in use by another inkmend; {}", folder.string(), remedy);
}

bool is_in_use(const std::filesystem::path& folder) {
  return std::filesystem::exists(folder / kLockName) && !FileLock(folder / kLockName).try_lock();
}

}  // namespace inkmend
