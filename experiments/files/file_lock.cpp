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
  fail("cannot write in {}: {}; choose a writable folder", file.parent_path().string(),
       error ? error.message() : std::generic_category().message(errno));
}

FileLock::~FileLock() { close(descriptor_); }

bool FileLock::try_lock() { return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

void FileLock::lock() { flock(descriptor_, LOCK_EX); }

}  // namespace inkmend
