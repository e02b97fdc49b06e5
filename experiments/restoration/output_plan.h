// Which file each page of the inputs is written to.
#pragma once
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "data/pages/page_folder.h"
#include "experiments/files/input_files.h"

namespace inkmend {

struct PlannedPage {
  std::filesystem::path input;
  int index = 0;  // of the page in the file, from 0
  std::filesystem::path output;
};

struct OutputPlan {
  std::vector<PlannedPage> pages;
  std::vector<std::string> failures;  // a message for each input that cannot be opened
  InputFiles inputs;
};

// A further output of some pages.
struct Companion {
  std::function<std::filesystem::path(const PlannedPage&)> path_of;  // empty for a page that has none
  std::function<bool(const std::filesystem::path&)> is_earlier_result;
};

struct OutputRequest {
  std::vector<std::string> sources;  // files and folders of pages
  std::filesystem::path out;
  const char* written_by;
  InputFiles also_read;  // such as the model and the blank
  std::vector<Companion> companions{};
};

// A file gives OUT/STEM.png, then STEM-2.png …; a folder's files keep their subfolders. Earlier results in an OUT that
// lies inside such a folder are not among its pages. Writes nothing.
// Throws if two pages would share an output, or an output would replace an input or any file but an earlier result.
OutputPlan plan_outputs(const OutputRequest& request);

[[noreturn]] void refuse_to_replace(const std::filesystem::path& file, const char* written_by);

// "scan.tif", or "page 2 of scan.tif".
std::string describe(const PlannedPage& page);

// `outcomes` has a message for each page that failed, and is empty for the others. Throws, listing every failure, if
// there is one. `verb` is what was done, as in "restored".
void fail_if_any_failed(const OutputPlan& plan, std::span<const std::string> outcomes, std::string_view verb);

}  // namespace inkmend
