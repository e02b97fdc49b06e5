#include "experiments/restoration/pipeline.h"

#include <algorithm>
#include <opencv2/core/utility.hpp>

#include "experiments/doubt/uncertainty.h"
#include "experiments/process/progress.h"
#include "experiments/process/task_queue.h"

namespace inkmend {
namespace {

constexpr int kMaxWorkers = 8;
constexpr size_t kMaxBytesWaitingToBeDelivered = 128 << 20;

}  // namespace

size_t pages_at_once(bool in_parallel) { return in_parallel ? std::clamp(cv::getNumThreads(), 1, kMaxWorkers) : 1; }

void restore_each(Restorer& restorer, size_t pages, const Stages& stages) {
  const auto guard = [&](size_t page, const auto& work) {
    try {
      work();
    } catch (const std::exception& error) {
      if (!stages.failed) throw;
      stages.failed(page, error.what());
    }
  };
  const size_t ahead = pages_at_once(stages.in_parallel), behind = pages_at_once(true);
  std::deque<std::future<PageJob>> started;
  const auto start = [&](size_t page) {
    if (page < pages) started.push_back(std::async(std::launch::async, stages.start, page));
  };
  TaskQueue finishers(static_cast<int>(behind));

  Progress progress(stages.unit, static_cast<int64_t>(pages));
  for (size_t page = 0; page < ahead; ++page) start(page);
  for (size_t page = 0; page < pages; ++page) {
    std::future<PageJob> next = std::move(started.front());
    started.pop_front();
    next.wait();
    start(page + ahead);
    guard(page, [&] {
      PageJob job = next.get();
      const cv::Mat shifted = stages.deliver_uncertainty ? restore_shifted(restorer, job.input) : cv::Mat();
      const cv::Mat output = restorer.restore(std::exchange(job.input, {}));
      if (output.total() * output.elemSize() * behind > kMaxBytesWaitingToBeDelivered) finishers.wait();
      finishers.add([&, page, job, output, shifted] {
        guard(page, [&] {
          const auto finished = [&](const cv::Mat& raw) { return job.finish ? job.finish(raw) : raw; };
          const cv::Mat restored = finished(output);
          stages.deliver(page, {restored, job.dpi});
          if (!shifted.empty())
            stages.deliver_uncertainty(page, {uncertainty_of(restored, finished(shifted)), job.dpi});
        });
      });
    });
    progress.advance();
  }
  finishers.wait();
}

}  // namespace inkmend
