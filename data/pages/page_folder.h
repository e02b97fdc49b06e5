#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace inkmend {

// Mark the pages that each command writes, which are the only files that it later replaces.
constexpr const char *kRestoredBy = "inkmend restore", *kAlignedBy = "inkmend align";

// Orders names as people count: "page 2" before "page 10", whatever the case.
bool natural_less(std::string_view a, std::string_view b);

// The page files in `folder` and its subfolders, known by their extension in any case, in natural order.
// Hidden files, the folders that systems keep for themselves, and links back up are left out. A missing folder, or one
// without pages, is an error.
std::vector<std::filesystem::path> list_page_files(const std::filesystem::path& folder);

// Whether `path` is `folder` or lies below it, once links are followed. Neither need exist.
bool lies_in(const std::filesystem::path& path, const std::filesystem::path& folder);

// The name of page `index` (from 0) of a file named `stem`: "scan", "scan-2", "scan-3" …
std::string page_name(std::string_view stem, int index);

// Where `restore` puts the uncertainty map of a page that it has written.
inline std::filesystem::path uncertainty_map_of(std::filesystem::path page) {
  return page.replace_extension(".uncertainty.png");
}

}  // namespace inkmend
