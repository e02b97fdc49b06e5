#include "data/files/atomic_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <limits>
#include <stdexcept>
#include <system_error>

#include "data/files/aside.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_errno() { throw std::system_error(errno ? errno : EIO, std::generic_category()); }

// Some network file systems cannot, and the file is whole either way.
void try_to_sync(const fs::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

// The hidden file, which is this writer's alone until it is renamed or removed.
class Aside {
 public:
  explicit Aside(fs::path path) : path_(std::move(path)) {
    while (!open_and_lock()) close(descriptor_);
  }
  Aside(const Aside&) = delete;
  Aside& operator=(const Aside&) = delete;
  ~Aside() {
    if (has_its_name()) unlink(path_.c_str());
    close(descriptor_);
  }

  const fs::path& path() const { return path_; }
  void sync() const {
    if (fsync(descriptor_) != 0) throw_errno();
  }

 private:
  // False if the writer that it waited for has taken the file away.
  bool open_and_lock() {
    constexpr int kFlags = O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC;
    descriptor_ = open(path_.c_str(), kFlags, 0666);
    // Another user's leftover, or a link.
    if (descriptor_ < 0 && (errno == EACCES || errno == ELOOP)) {
      unlink(path_.c_str());
      descriptor_ = open(path_.c_str(), kFlags, 0666);
    }
    if (descriptor_ < 0) throw_errno();
    // On a byte far past the end, since SMB's locks also bar the writer's own second descriptor.
    struct flock lock {};
    lock.l_type = F_WRLCK;
    lock.l_start = std::numeric_limits<off_t>::max() / 2;
    lock.l_len = 1;
    return fcntl(descriptor_, F_OFD_SETLKW, &lock) == 0 ? has_its_name() : errno != EINTR;
  }

  bool has_its_name() const {
    struct stat held {};
    struct stat named {};
    return lstat(path_.c_str(), &named) == 0 && fstat(descriptor_, &held) == 0 && held.st_ino == named.st_ino;
  }

  fs::path path_;
  int descriptor_ = -1;
};

// Keeps the reason of its first failure, since the writer may go on and change errno.
class FileBuffer : public std::filebuf {
 public:
  void restore_errno() const { errno = reason_ != 0 ? reason_ : errno; }

 private:
  int_type overflow(int_type letter) override {
    const int_type result = std::filebuf::overflow(letter);
    if (result == traits_type::eof() && reason_ == 0) reason_ = errno;
    return result;
  }
  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    const std::streamsize written = std::filebuf::xsputn(bytes, count);
    if (written < count && reason_ == 0) reason_ = errno;
    return written;
  }

  int reason_ = 0;
};

}  // namespace

void write_file_by_path(const fs::path& path, const std::function<void(const fs::path&)>& write) {
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  try {
    fs::create_directories(folder);
    const Aside aside(aside_of(path));
    write(aside.path());
    aside.sync();
    fs::rename(aside.path(), path);
    try_to_sync(folder);
  } catch (const std::system_error& error) {
    const int reason = error.code().value();
    const bool full = reason == ENOSPC || reason == EDQUOT || reason == EFBIG;
    throw std::runtime_error(fmt::format("cannot write {}: {}; {}", path.string(), error.code().message(),
                                         full ? "free some space or write elsewhere" : "choose a writable place"));
  }
}

void write_file_by_stream(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  write_file_by_path(path, [&](const fs::path& aside) {
    FileBuffer file;
    if (!file.open(aside, std::ios::out | std::ios::binary)) throw_errno();
    std::ostream stream(&file);
    write(stream);
    if (file.close() && stream) return;
    file.restore_errno();
    throw_errno();
  });
}

void write_file(const fs::path& path, std::string_view bytes) {
  write_file_by_stream(path, [&](std::ostream& stream) { stream << bytes; });
}

}  // namespace inkmend
