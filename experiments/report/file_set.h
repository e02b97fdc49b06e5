#pragma once
#include <filesystem>
#include <map>
#include <string>

namespace inkmend {

using FileSet = std::map<std::string, std::string>;  // contents, by their path below a folder

// Writes the files, and removes those that the last call for this folder wrote and that are no longer among them.
// Any other file stays, and so does one that has been edited since.
void replace_file_set(const std::filesystem::path& folder, const FileSet& files);

}  // namespace inkmend
