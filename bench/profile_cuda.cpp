#include "bench/profile.h"
#include "kernels/cuda/cuda.h"

namespace inkmend::bench {

LaunchTimes time_with_events(Cuda& gpu, size_t count, const std::function<void(size_t)>& start) {
  std::vector<Event> events(count + 1);
  for (Event& event : events) event = make_event(cudaEventDefault);
  for (size_t i = 0; i <= count; ++i) {
    check(cudaEventRecord(events[i].get(), gpu.stream()), "timing");
    if (i < count) start(i);
  }
  gpu.synchronize();
  LaunchTimes times(count);
  for (size_t i = 0; i < count; ++i) {
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, events[i].get(), events[i + 1].get()), "timing");
    times[i] = milliseconds;
  }
  return times;
}

}  // namespace inkmend::bench
