#pragma once
#include <filesystem>

namespace inkmend {

// A file or folder in stored/, as an earlier release wrote it.
inline std::filesystem::path stored(const char* name) { return std::filesystem::path(INKMEND_STORED) / name; }

}  // namespace inkmend
