#include "experiments/files/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "kernels/core/error.h"

namespace inkmend {
namespace {

int open_lock(const std::filesystem::path& file) {
  const int descriptor = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor >= 0 || (errno != EACCES && errno != EROFS)) return descriptor;
  // A colleague's, in a folder that both may write in; or that of finished work, which is only read.
  const int reason = errno, for_reading = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  errno = reason;
  return for_reading;
}

// NFS gives a reader only a shared lock, which still keeps the file's owner out.
bool take(int descriptor, int flags) {
  return flock(descriptor, LOCK_EX | flags) == 0 || (errno == EBADF && flock(descriptor, LOCK_SH | flags) == 0);
}

}  // namespace

FileLock::FileLock(const std::filesystem::path& file) {
  std::error_code error;
  std::filesystem::create_directories(std::filesystem::absolute(file).parent_path(), error);
  descriptor_ = error ? -1 : open_lock(file);
  if (descriptor_ >= 0) return;
  if (!error) error.assign(errno, std::generic_category());
  fail("cannot write in {}: {}; choose a writable folder with free space", file.parent_path().string(),
       error.message());
}

FileLock::~FileLock() { close(descriptor_); }

bool FileLock::try_lock() { return take(descriptor_, LOCK_NB) || errno != EWOULDBLOCK; }

void FileLock::lock() { take(descriptor_, 0); }

FolderLock::FolderLock(const std::filesystem::path& folder, const char* remedy) : lock_(folder / kLockName) {
  if (!lock_.try_lock()) fail("{} is in use by another inkmend; {}", folder.string(), remedy);
}

bool is_in_use(const std::filesystem::path& folder) {
  return std::filesystem::exists(folder / kLockName) && !FileLock(folder / kLockName).try_lock();
}

}  // namespace inkmend
