// Warms up, then samples with the device's own clock: CUDA events on a GPU.
#pragma once
#include "bench/results.h"

namespace inkmend::bench {

// A timer runs its work fewer times than this.
constexpr int kMostRuns = 1 << 14;

// For running launches in their recorded order on one stream.
std::vector<Launch> on_one_lane(std::vector<Launch> launches);

class Timer {
 public:
  // If `cold`, the caches are emptied before each run.
  Timer(Device& device, bool cold);

  // Each takes samples for about `seconds`. Short launches are repeated within a sample, as one graph on a GPU.
  Timing launches(const std::vector<Launch>& launches, double seconds) const;
  // For work that has been warmed up, and may return before a GPU has finished.
  Timing queued(const std::function<void()>& work, double seconds) const;
  // For work that has been warmed up, and waits for the device itself.
  Timing blocking(const std::function<void()>& work, double seconds) const;

 private:
  Timing sample(const std::function<void()>& work, int runs_in_work, bool queued, double seconds) const;

  Device& device_;
  size_t sweep_bytes_ = 0;
  Buffer sweep_;
};

// A size that no cache of the device can hold.
size_t bytes_beyond_cache(const Device& device);

// Fills `bytes` of device memory with float32 noise, since zeros run faster than real data does.
Buffer noise_buffer(Device& device, size_t bytes);

}  // namespace inkmend::bench
