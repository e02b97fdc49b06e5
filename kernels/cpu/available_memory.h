#pragma once
#include <filesystem>

namespace inkmend {

// What this process can still take without swapping, or passing `ulimit -v`, `ulimit -d` or the limit of a control
// group (version 2) that holds it. `root` is where /proc and /sys are.
size_t available_memory(const std::filesystem::path& root = "/");

}  // namespace inkmend
