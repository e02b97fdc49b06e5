#include "experiments/restoration/restore_files.h"

#include <opencv2/core/utility.hpp>
#include <optional>
#include <utility>

#include "data/page_writer.h"
#include "experiments/progress.h"
#include "experiments/task_queue.h"

namespace inkmend {
namespace {

constexpr int kMaxWriters = 8;
constexpr size_t kMaxBytesWaitingToBeWritten = 128 << 20;

// Keeps a file open from one of its pages to the next.
class PageSource {
 public:
  Page read(const PlannedPage& page, Colour colour) {
    if (page.index == 0 || !file_) {
      file_.reset();
      file_.emplace(page.input);
    }
    return file_->read(page.index, colour);
  }

 private:
  std::optional<PageFile> file_;
};

template <class Work>
void note_failure(std::string& failure, const std::string& prefix, const Work& work) {
  try {
    work();
  } catch (const std::exception& error) {
    failure = prefix + error.what();
  }
}

}  // namespace

std::vector<std::string> restore_files(std::span<const PlannedPage> pages, Restorer& restorer) {
  std::vector<std::string> failures(pages.size());
  const Colour colour = restorer.colour();
  const int workers = std::min(cv::getNumberOfCPUs(), kMaxWriters);
  PageSource source;
  Page next;
  TaskQueue reader(1), writers(workers);
  const auto start_reading = [&](size_t i) {
    if (i < pages.size())
      reader.add([&, i] { note_failure(failures[i], "", [&] { next = source.read(pages[i], colour); }); });
  };

  Progress progress("pages", std::ssize(pages));
  start_reading(0);
  for (size_t i = 0; i < pages.size(); ++i) {
    reader.wait();
    Page page = std::exchange(next, {});
    start_reading(i + 1);
    if (!failures[i].empty()) continue;
    note_failure(failures[i], pages[i].input.string() + ": ", [&] { page.pixels = restorer.restore(page.pixels); });
    if (!failures[i].empty()) continue;
    if (page.pixels.total() * page.pixels.elemSize() * workers > kMaxBytesWaitingToBeWritten) writers.wait();
    writers.add([&, i, page] {
      note_failure(failures[i], "", [&] { write_png(pages[i].output, page.pixels, page.dpi, kRestoredBy); });
    });
    progress.show(static_cast<int64_t>(i + 1));
  }
  writers.wait();
  return failures;
}

}  // namespace inkmend
