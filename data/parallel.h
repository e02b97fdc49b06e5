#pragma once

#include <climits>
#include <functional>

namespace inkmend {

// Calls job(0) … job(count - 1) on OpenCV's threads, which cv::setNumThreads limits. Parallel calls inside a job run
// on the job's own thread. If jobs throw, the error of the lowest index is rethrown, whatever the thread count.
void for_each_in_parallel(int count, const std::function<void(int)>& job, int most_at_once = INT_MAX);

// While it lives, OpenMP regions opened by this thread get no other threads. Unlike OMP_THREAD_LIMIT it leaves the rest
// of the process alone, and unlike omp_set_num_threads it also binds libraries that ask for a fixed team.
class SerialOpenMp {
 public:
  SerialOpenMp();
  SerialOpenMp(const SerialOpenMp&) = delete;
  SerialOpenMp& operator=(const SerialOpenMp&) = delete;
  ~SerialOpenMp();

 private:
  int levels_, threads_;
};

}  // namespace inkmend
