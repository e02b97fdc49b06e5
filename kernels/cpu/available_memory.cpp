#include "kernels/cpu/available_memory.h"

#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <optional>

namespace inkmend {
namespace {

std::optional<size_t> number_after(const std::filesystem::path& file, const std::string& key) {
  std::ifstream in(file);
  size_t number = 0;
  for (std::string word; in >> word;) {
    if (word == key && in >> number) return number;
  }
  return {};
}

size_t left_of(size_t limit, size_t taken) { return limit - std::min(limit, taken); }

}  // namespace

size_t available_memory(const std::filesystem::path& root) {
  constexpr size_t kUnknown = size_t{1} << 40;
  size_t bytes = number_after(root / "proc/meminfo", "MemAvailable:").value_or(kUnknown) * 1024;
  for (const auto& [resource, key] : {std::pair{RLIMIT_AS, "VmSize:"}, {RLIMIT_DATA, "VmData:"}}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
    bytes = std::min(bytes, left_of(limit.rlim_cur, number_after(root / "proc/self/status", key).value_or(0) * 1024));
  }
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    std::filesystem::path folder = root / "sys/fs";
    for (const std::filesystem::path& step : std::filesystem::path("cgroup") / line.substr(4)) {
      folder /= step;
      size_t limit = 0;
      if (!(std::ifstream(folder / "memory.max") >> limit)) continue;
      // The page cache gives way, so only anonymous memory counts as taken.
      bytes = std::min(bytes, left_of(limit, number_after(folder / "memory.stat", "anon").value_or(0)));
    }
  }
  return bytes;
}

}  // namespace inkmend
