#include "data/files/atomic_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <stdexcept>
#include <system_error>

namespace inkmend {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_errno() { throw std::system_error(errno ? errno : EIO, std::generic_category()); }

// Returns 0, or why it failed.
int sync_to_disk(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return errno;
  const int reason = fsync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  return reason;
}

fs::path aside_of(const fs::path& path) {
  const std::string name = path.filename().string();
  constexpr size_t kLongestName = 240;  // leaves room within the usual 255 bytes
  if (name.size() <= kLongestName) return path.parent_path() / ("." + name + ".partial");
  return path.parent_path() / fmt::format(".{:x}.partial", std::hash<std::string>{}(name));
}

struct RemoveOnExit {
  fs::path path;
  ~RemoveOnExit() { unlink(path.c_str()); }
};

}  // namespace

void write_file_by_path(const fs::path& path, const std::function<void(const fs::path&)>& write) {
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  const RemoveOnExit aside{aside_of(path)};
  try {
    fs::create_directories(folder);
    unlink(aside.path.c_str());
    write(aside.path);
    if (const int reason = sync_to_disk(aside.path)) throw std::system_error(reason, std::generic_category());
    fs::rename(aside.path, path);
    sync_to_disk(folder);  // some network file systems cannot, and the file is whole either way
  } catch (const std::system_error& error) {
    const int reason = error.code().value();
    const bool full = reason == ENOSPC || reason == EDQUOT || reason == EFBIG;
    throw std::runtime_error(fmt::format("cannot write {}: {}; {}", path.string(), error.code().message(),
                                         full ? "free some space or write elsewhere" : "choose a writable place"));
  }
}

void write_file_by_stream(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  write_file_by_path(path, [&](const fs::path& aside) {
    errno = 0;
    std::ofstream stream(aside, std::ios::binary);
    if (!stream) throw_errno();
    write(stream);
    stream.close();
    if (!stream) throw_errno();
  });
}

void write_file(const fs::path& path, std::string_view bytes) {
  write_file_by_stream(path, [&](std::ostream& stream) { stream << bytes; });
}

}  // namespace inkmend
