// Which file each page of the inputs is written to.
#pragma once
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace inkmend {

// Marks restored pages, which are the only files that a later restore replaces.
constexpr const char* kRestoredBy = "inkmend restore";

struct PlannedPage {
  std::filesystem::path input;
  int index = 0;  // of the page in the file, from 0
  std::filesystem::path output;
};

struct OutputPlan {
  std::vector<PlannedPage> pages;
  std::vector<std::string> failures;  // a message for each input that cannot be opened
};

// A file gives OUT/STEM.png, then STEM-2.png …; a folder's files keep their subfolders. Writes nothing.
// Throws if two pages would share an output, or an output would replace an input or any file but an earlier result.
OutputPlan plan_outputs(std::span<const std::filesystem::path> inputs, const std::filesystem::path& out);

}  // namespace inkmend
