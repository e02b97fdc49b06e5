// A fixed list of launches over planned memory. On a GPU it is replayed as one graph.
#pragma once
#include <string_view>

#include "kernels/core/recorder.h"

namespace inkmend {

// Left free for the libraries' workspaces and code.
constexpr int64_t kLibraryReserve = int64_t{384} << 20;

// Separate gives every block its own allocation, filled with NaN, so that sanitizers see where each one ends.
enum class Allocation { Arena, Separate };

class Program {
 public:
  using Build = std::function<void(Recorder&)>;

  // `build` is called twice, to plan and to record, and must do the same both times. If the memory is not there, the
  // error ends with `remedy`.
  Program(Device& device, const Build& build, std::string_view remedy = "use smaller inputs",
          Allocation allocation = Allocation::Arena, int64_t reserve = kLibraryReserve);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  // The size of the arena that `build` needs, without allocating it.
  static int64_t measure(Device& device, const Build& build);
  static bool fits(Device& device, int64_t bytes, int64_t reserve = kLibraryReserve);

  // Returns before a GPU has finished.
  void run() const { replay_(); }

  const std::vector<Launch>& launches() const { return launches_; }
  Cost cost() const;
  int64_t arena_bytes() const { return arena_bytes_; }

 private:
  int64_t arena_bytes_ = 0;
  std::vector<Buffer> buffers_;
  std::vector<Launch> launches_;
  std::function<void()> replay_;
};

}  // namespace inkmend
