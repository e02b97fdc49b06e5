#include "data/parallel.h"

#include <omp.h>

#include <atomic>
#include <exception>
#include <mutex>
#include <opencv2/core/utility.hpp>

namespace inkmend {

void for_each_in_parallel(int count, const std::function<void(int)>& job, int most_at_once) {
  if (count == 1) return job(0);  // which leaves the threads to the job
  std::atomic<int> next = 0, first_failed = count;
  std::exception_ptr failure;
  std::mutex failure_mutex;
  cv::parallel_for_(cv::Range(0, std::min({count, most_at_once, cv::getNumThreads()})), [&](const cv::Range&) {
    for (int i = next++; i < first_failed; i = next++) {
      try {
        job(i);
      } catch (...) {
        const std::lock_guard lock(failure_mutex);
        if (i > first_failed) return;
        first_failed = i;
        failure = std::current_exception();
      }
    }
  });
  if (failure) std::rethrow_exception(failure);
}

SerialOpenMp::SerialOpenMp() : levels_(omp_get_max_active_levels()), threads_(omp_get_max_threads()) {
  omp_set_max_active_levels(0);
}

SerialOpenMp::~SerialOpenMp() {
  omp_set_max_active_levels(levels_);
  omp_set_num_threads(threads_);  // GraphicsMagick changes it when it starts
}

}  // namespace inkmend
