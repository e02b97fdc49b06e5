#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string_view>

namespace inkmend {

// Each of these writes a hidden file beside `path`, syncs it and renames it, so that `path` holds its old content or
// all of the new, whenever the process dies. Missing folders are made. A failure, or an exception from `write`, removes
// the hidden file; errors name `path` and the system's reason. The hidden name is fixed, so a later write clears what a
// killed one left, and two writers of one `path` take turns.

void write_file(const std::filesystem::path& path, std::string_view bytes);

void write_file_by_stream(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

// For libraries that open the file themselves. `write` must overwrite it in place, and close it.
void write_file_by_path(const std::filesystem::path& path,
                        const std::function<void(const std::filesystem::path& aside)>& write);

}  // namespace inkmend
