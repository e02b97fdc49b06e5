// What a folder holds, in a form that is equal for equal work done at different times.
#pragma once
#include <map>

#include "tests/experiments/support.h"

namespace inkmend {

// By relative path, hidden ones too. A folder's ends in a slash. Times are taken out of names and contents.
using Snapshot = std::map<std::string, std::string>;

Snapshot snapshot_of(const fs::path& folder);

// The paths that only one has, or whose contents differ, a line each.
std::string differences_between(const Snapshot& a, const Snapshot& b);

// The records of a TensorBoard file, without their clock times and checksums, and without one that is cut short.
Arguments events_in(const fs::path& file);

}  // namespace inkmend
