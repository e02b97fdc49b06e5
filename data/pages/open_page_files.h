#pragma once

#include <list>
#include <mutex>

#include "data/pages/page_reader.h"

namespace inkmend {

// Keeps files of several pages open from one page to the next, since opening one takes time for each of its pages.
// Threads may share it.
class OpenPageFiles {
 public:
  Page read(const std::filesystem::path& path, int index, Colour colour);
  double count_pixels(const std::filesystem::path& path, int index);

 private:
  PageFile take(const std::filesystem::path& path);
  void put_back(PageFile file);

  std::mutex mutex_;
  std::list<PageFile> idle_;  // the most recently used first
};

}  // namespace inkmend
