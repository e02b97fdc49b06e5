#include "data/pages/open_page_files.h"

#include <algorithm>
#include <opencv2/core/utility.hpp>

namespace inkmend {

Page OpenPageFiles::read(const std::filesystem::path& path, int index, Colour colour) {
  PageFile file = take(path);
  Page page = file.read(index, colour);
  put_back(std::move(file));
  return page;
}

double OpenPageFiles::count_pixels(const std::filesystem::path& path, int index) {
  PageFile file = take(path);
  const double pixels = file.count_pixels(index);
  put_back(std::move(file));
  return pixels;
}

PageFile OpenPageFiles::take(const std::filesystem::path& path) {
  std::unique_lock lock(mutex_);
  const auto open = std::find_if(idle_.begin(), idle_.end(), [&](const PageFile& file) { return file.path() == path; });
  if (open == idle_.end()) {
    lock.unlock();
    return PageFile(path);
  }
  PageFile file = std::move(*open);
  idle_.erase(open);
  return file;
}

void OpenPageFiles::put_back(PageFile file) {
  constexpr int kFilesForAThread = 3;  // the degraded, restored and clean ones
  if (file.page_count() == 1) return;
  const std::lock_guard lock(mutex_);
  idle_.push_front(std::move(file));
  if (std::ssize(idle_) > int64_t{kFilesForAThread} * cv::getNumThreads()) idle_.pop_back();
}

}  // namespace inkmend
