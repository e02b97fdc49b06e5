// A checksum of a whole file, as its last bytes. It is for HDF5 files, whose own structure and attributes have none,
// and whose library can crash on a damaged one. HDF5 passes over the seal, and drops it when it changes the file.
#pragma once

#include <filesystem>

namespace inkmend {

inline constexpr int kSealBytes = 24;

// Throws std::system_error if it cannot.
void add_seal(const std::filesystem::path& file);

// Returns whether the file has a seal, and throws if that does not fit it.
bool check_seal(const std::filesystem::path& file);

}  // namespace inkmend
