#pragma once
#include <fmt/core.h>

#include <filesystem>

namespace inkmend {

// The hidden name under which a file or a folder is written. It is fixed, so a later write finds what a killed one
// left.
inline std::filesystem::path aside_of(const std::filesystem::path& path) {
  const std::string name = path.filename().string();
  constexpr size_t kLongestName = 240;  // leaves room within the usual 255 bytes
  if (name.size() <= kLongestName) return path.parent_path() / ("." + name + ".partial");
  return path.parent_path() / fmt::format(".{:x}.partial", std::hash<std::string>{}(name));
}

}  // namespace inkmend
