#include "bench/timer.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "bench/probes.h"
#include "bench/rig.h"
#include "experiments/statistics/quantile.h"

namespace inkmend::bench {
namespace {

constexpr int kMostRepeats = 64, kMostSamples = 101;
constexpr double kLeastSampleMs = 0.5;
static_assert(2 * kMostRepeats * (kMostSamples + 8) < kMostRuns);

// For how long this process's threads have been ready to run and had no core. Other programs can slow every sample of
// a row alike, which the spread does not show.
double waiting_ms() {
  double nanoseconds = 0;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    double running = 0, waiting = 0;
    std::ifstream(thread.path() / "schedstat") >> running >> waiting;
    nanoseconds += waiting;
  }
  return nanoseconds / 1e6;
}

}  // namespace

Timing Timing::of(std::vector<double> samples) {
  const auto quantile = [&](double share) { return interpolated_quantile(samples, share); };
  return {quantile(0), quantile(0.25), quantile(0.5), quantile(0.75), quantile(1), static_cast<int>(samples.size())};
}

std::vector<Launch> on_one_lane(std::vector<Launch> launches) {
  for (Launch& launch : launches) launch.lane = Lane::Main, launch.after = -1;
  return launches;
}

size_t bytes_beyond_cache(const Device& device) {
  constexpr long kLeast = 256 << 20;  // twice any GPU's L2
  if (device.kind() == DeviceKind::Cuda) return kLeast;
  return std::max(kLeast, (2 * sysconf(_SC_LEVEL3_CACHE_SIZE)) >> 20 << 20);
}

Buffer noise_buffer(Device& device, size_t bytes) {
  Floats piece = noise(1 << 18, 1);
  // So that both halves of each word are noise in bf16.
  for (float& value : piece)
    value = std::bit_cast<float>(std::bit_cast<uint32_t>(value) | std::bit_cast<uint32_t>(value) >> 16);
  const size_t step = piece.size() * sizeof(float);
  Buffer buffer = device.allocate(bytes);
  for (size_t at = 0; at < bytes; at += step)
    device.copy_in(buffer.get() + at, piece.data(), std::min(step, bytes - at));
  return buffer;
}

Timer::Timer(Device& device, bool cold) : device_(device) {
  if (cold) sweep_ = noise_buffer(device, sweep_bytes_ = bytes_beyond_cache(device));
}

Timing Timer::launches(const std::vector<Launch>& launches, double seconds) const {
  Backend& backend = device_.backend();
  const auto warmed_up = [&](const std::vector<Launch>& list) {
    std::function<void()> replay = backend.replay(list);
    replay();  // makes the libraries' plans
    replay();  // captures the graph
    return replay;
  };
  const std::vector<Launch> once = on_one_lane(launches);
  const std::function<void()> single = warmed_up(once);
  const int repeats =
      sweep_ ? 1 : static_cast<int>(std::clamp<double>(kLeastSampleMs / backend.time(single), 1, kMostRepeats));
  if (repeats == 1) return queued(single, seconds);
  std::vector<Launch> repeated;
  for (int i = 0; i < repeats; ++i) repeated.insert(repeated.end(), once.begin(), once.end());
  return sample(warmed_up(repeated), repeats, true, seconds);
}

Timing Timer::queued(const std::function<void()>& work, double seconds) const { return sample(work, 1, true, seconds); }

Timing Timer::blocking(const std::function<void()>& work, double seconds) const {
  return sample(work, 1, false, seconds);
}

Timing Timer::sample(const std::function<void()>& work, int runs_in_work, bool queued, double seconds) const {
  std::vector<double> samples;
  double spent_ms = 0;
  const auto enough = [&] {
    const size_t least = spent_ms > 3000 ? 3 : 5;
    return samples.size() >= kMostSamples || (samples.size() >= least && spent_ms >= 1000 * seconds);
  };
  const double waited_before = waiting_ms();
  while (!enough()) {
    // Either keeps a GPU busy while the host queues the sample, so that the host's delay is not timed.
    if (sweep_) {
      run_on(device_.backend(), ReadProbe{reinterpret_cast<float*>(sweep_.get()), static_cast<int64_t>(sweep_bytes_)});
    } else if (queued && device_.kind() == DeviceKind::Cuda) {
      work();
    }
    const double ms = device_.backend().time(work);
    spent_ms += ms;
    samples.push_back(ms / runs_in_work);
  }
  Timing timing = Timing::of(std::move(samples));
  if (device_.kind() == DeviceKind::Cpu && spent_ms > 0)
    timing.waited = std::clamp((waiting_ms() - waited_before) / spent_ms, 0.0, 1.0);
  return timing;
}

}  // namespace inkmend::bench
