#pragma once
#include <optional>

#include "data/pages/page_reader.h"
#include "experiments/restoration/output_plan.h"

namespace inkmend {

// Keeps a file open from one of its pages to the next.
class PageSource {
 public:
  Page read(const PlannedPage& page, Colour colour) {
    if (!file_ || page.input != path_) {
      file_.reset();
      file_.emplace(path_ = page.input);
    }
    return file_->read(page.index, colour);
  }

 private:
  std::filesystem::path path_;
  std::optional<PageFile> file_;
};

}  // namespace inkmend
