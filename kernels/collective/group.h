// The processes, or ranks, that do one job together, and what their hosts send each other through Gloo.
// Rank 0 leads. Every rank makes the same calls in the same order, and waits for the others without a limit: telling a
// slow rank from a lost one is a watchdog's job.
#pragma once
#include <atomic>
#include <filesystem>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace gloo {
class Context;
}

namespace inkmend {

struct Place {
  int rank = 0, ranks = 1;
  int local_rank = 0, local_ranks = 1;  // among those on the same machine
};

struct ConnectionLost : std::runtime_error {
  using runtime_error::runtime_error;
};

// What a watchdog's thread may read of this rank's work.
struct Pulse {
  std::atomic<int64_t> progress = 0;  // grows whenever a piece of work ends
  std::atomic<int> waits = 0;         // under way, for other ranks or for the GPU
  std::atomic<int> lockstep = 0;      // how many Lockstep objects exist

  template <class Wait>
  void during(const Wait& wait) {
    ++waits;
    wait();
    --waits;
    ++progress;
  }
};

class Group {
 public:
  // One rank alone.
  Group() = default;
  // Listens on `address` until all ranks are connected, for `seconds` at most. They learn each other's addresses from
  // files in `folder`, which no earlier group may have used.
  Group(Place place, const std::filesystem::path& folder, const std::string& address, double seconds);

  const Place& place() const { return place_; }
  int rank() const { return place_.rank; }
  int size() const { return place_.ranks; }
  bool leads() const { return place_.rank == 0; }
  Pulse& pulse() { return pulse_; }

  // Each value becomes the sum over the ranks, with the same bits on all.
  void sum(std::span<float> values);
  // Each value becomes the largest on any rank.
  void largest(std::span<int64_t> values);
  void barrier();
  // The leader's bytes, on every rank.
  std::string broadcast(std::string bytes);
  // On the leader, each rank's bytes; elsewhere, nothing.
  std::vector<std::string> gather(std::string bytes);

  // Sends `bytes` bytes to `peer`, which makes the same call, and receives as many. One thread for each peer may do
  // this beside the calls above.
  void exchange(int peer, const void* out, void* in, size_t bytes);

 private:
  template <class Work>
  void together(const Work& work);

  Place place_;
  Pulse pulse_;
  std::shared_ptr<gloo::Context> context_;
  // On sockets of their own: a collective that breaks off leaves bytes in its sockets that nothing will ever read.
  std::shared_ptr<gloo::Context> exchanges_;
};

// Starts once all ranks are here. While it lasts, they have hung if none makes progress within the watchdog's timeout.
// At other times, ranks may wait for each other for as long as their processes answer.
class Lockstep {
 public:
  explicit Lockstep(Group& group) : pulse_(group.pulse()) {
    group.barrier();
    ++pulse_.lockstep;
  }
  Lockstep(const Lockstep&) = delete;
  Lockstep& operator=(const Lockstep&) = delete;
  ~Lockstep() { --pulse_.lockstep; }

 private:
  Pulse& pulse_;
};

}  // namespace inkmend
