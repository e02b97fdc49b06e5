// The software and hardware that a result came from.
#pragma once
#include <string>
#include <utility>
#include <vector>

namespace inkmend {

std::string inkmend_version();

// Name and version of each library that can change a result.
std::vector<std::pair<std::string, std::string>> library_versions();

// For example "Linux 6.1.0 x86_64, AMD EPYC 7B13, 2 cores, 24 GiB".
std::string describe_machine();

}  // namespace inkmend
