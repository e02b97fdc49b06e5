// A library for LD_PRELOAD. It numbers the calls that change a folder, over all processes, and strikes at one of them.
//   WRITE_FAULT_FOLDER  the folder, as a canonical path
//   WRITE_FAULT_LOG     gains a record for each call: its name and its file
//   WRITE_FAULT_AT      the number of the call to strike, from 1
//   WRITE_FAULT         "kill": the process dies in that call; "full": the disk is full from then on; "once": only then
// It cannot see the writes of C's stdio, which stay inside glibc.
#undef _FORTIFY_SOURCE  // which would define open() inline
#include "tests/experiments/faults/write_faults.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

std::string path_of(int descriptor) {
  std::string path(4096, '\0');
  const ssize_t length = readlink(("/proc/self/fd/" + std::to_string(descriptor)).c_str(), path.data(), path.size());
  return path.substr(0, length < 0 ? 0 : length);
}

long log_call(std::string record) {
  record.resize(inkmend::kCallRecordBytes, ' ');
  const long log =
      syscall(SYS_openat, AT_FDCWD, setting("WRITE_FAULT_LOG").c_str(), O_WRONLY | O_APPEND | O_CREAT, 0600);
  syscall(SYS_write, log, record.data(), record.size());
  const off_t end = lseek(static_cast<int>(log), 0, SEEK_CUR);
  close(static_cast<int>(log));
  return end / inkmend::kCallRecordBytes;
}

// Whether the call must fail. If no call is to follow it, it does `half_of_it` first.
template <class Half = void (*)()>
bool strikes(
    const char* call, const std::string& path, Half half_of_it = [] {}) {
  if (!path.starts_with(setting("WRITE_FAULT_FOLDER") + "/")) return false;
  const long number = log_call(call + (" " + path)),
             chosen = std::strtol(setting("WRITE_FAULT_AT").c_str(), nullptr, 10);
  const std::string fault = setting("WRITE_FAULT");
  if (fault.empty() || number < chosen || (number > chosen && fault != "full")) return false;
  if (number == chosen && fault != "once") half_of_it();
  if (fault == "kill") raise(SIGKILL);
  errno = ENOSPC;
  return true;
}

bool strikes_new(const char* call, const char* path) { return access(path, F_OK) != 0 && strikes(call, path); }

}  // namespace

#define REAL(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name))

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, cert-dcl50-cpp): glibc's own declarations
extern "C" {

ssize_t write(int file, const void* bytes, size_t count) {
  const auto write_up_to = [&](size_t most) { return REAL(write)(file, bytes, most); };
  return strikes("write", path_of(file), [&] { write_up_to(count / 2); }) ? -1 : write_up_to(count);
}

ssize_t pwrite(int file, const void* bytes, size_t count, off_t at) {
  const auto write_up_to = [&](size_t most) { return REAL(pwrite)(file, bytes, most, at); };
  return strikes("write", path_of(file), [&] { write_up_to(count / 2); }) ? -1 : write_up_to(count);
}

ssize_t pwrite64(int file, const void* bytes, size_t count, off_t at) { return pwrite(file, bytes, count, at); }

ssize_t writev(int file, const iovec* pieces, int count) {
  const auto write_half = [&] { REAL(write)(file, pieces[count - 1].iov_base, pieces[count - 1].iov_len / 2); };
  return strikes("write", path_of(file), write_half) ? -1 : REAL(writev)(file, pieces, count);
}

int fsync(int file) { return strikes("fsync", path_of(file)) ? -1 : REAL(fsync)(file); }

int rename(const char* from, const char* to) noexcept { return strikes("rename", from) ? -1 : REAL(rename)(from, to); }

int mkdir(const char* path, mode_t mode) noexcept { return strikes_new("mkdir", path) ? -1 : REAL(mkdir)(path, mode); }

int open(const char* path, int flags, ...) {
  va_list further;
  va_start(further, flags);
  const mode_t mode = __OPEN_NEEDS_MODE(flags) ? va_arg(further, mode_t) : 0;
  va_end(further);
  return (flags & O_CREAT) != 0 && strikes_new("create", path) ? -1 : REAL(open)(path, flags, mode);
}

FILE* fopen(const char* path, const char* mode) {
  return mode[0] != 'r' && strikes_new("create", path) ? nullptr : REAL(fopen)(path, mode);
}

FILE* fopen64(const char* path, const char* mode) { return fopen(path, mode); }
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, cert-dcl50-cpp)
