// Takes down the launches and allocations of a program. Nothing runs while it is recorded.
#pragma once
#include <deque>
#include <memory>

#include "kernels/core/backend.h"
#include "kernels/core/memory_plan.h"

namespace inkmend {

// Planned memory. Its life ends with its last reference, and later blocks may then take its place.
using Memory = std::shared_ptr<std::byte>;

template <class Op>
void run_on(Backend& backend, const Op& op) {
  if constexpr (kWithCuda) {
    if (Cuda* gpu = backend.as_cuda()) return run(*gpu, op);
  }
  run(*backend.as_cpu(), op);
}

// What a Launch runs.
template <class Op>
struct BoundOp {
  Backend* backend;
  Op op;

  void operator()() const { run_on(*backend, op); }
};

// The launch's arguments, or null if it is another operation.
template <class Op>
const Op* op_of(const Launch& launch) {
  const auto* bound = launch.run.target<BoundOp<Op>>();
  return bound ? &bound->op : nullptr;
}

class Recorder {
 public:
  // `addresses` has one entry for each allocation. Without it, the recording only finds the lifetimes.
  explicit Recorder(Device& device, std::vector<std::byte*> addresses = {})
      : device_(device), addresses_(std::move(addresses)) {}

  Device& device() const { return device_; }
  Memory allocate(int64_t bytes);

  template <class Op>
  void run(const Op& op) {
    add(op.name(), op.cost(), BoundOp<Op>{&device_.backend(), op});
  }

  // Of the launches that follow.
  const Label& label() const { return label_; }
  void set_label(Label label) { label_ = std::move(label); }

  // Records `work` on the side lane. The main lane may use its results, or overwrite its inputs, only after join().
  void aside(const std::function<void()>& work);
  void join() { join_all_but(0); }

  // Replaces the values, as all launches so far leave them, by their sums over the ranks. Later launches run beside
  // that, so the values must be left alone, and alive, until await_sums().
  void sum_over_ranks(float* values, int count);
  void await_sums() { main_awaits_link_ = true; }
  int ranks() const;

  // Into how many chunks to cut each of `images` images of `items` items, to give each processor `depth` chunks
  // without making any smaller than `least` items.
  int chunks(int images, int items, int least, int depth) const;

  std::vector<Launch> take_launches();
  const std::vector<Lifetime>& lifetimes() const { return lifetimes_; }

 private:
  struct SideWork {
    int last_launch;
    std::vector<size_t> held;  // released blocks that this work may still be using
  };

  int now() const { return static_cast<int>(launches_.size()); }
  void add(const char* name, Cost cost, std::function<void()> run);
  void release(size_t block);
  void join_all_but(size_t kept);

  Device& device_;
  std::vector<std::byte*> addresses_;
  std::vector<Launch> launches_;
  std::vector<Lifetime> lifetimes_;
  Label label_;
  Lane lane_ = Lane::Main;
  int last_on_main_ = -1, main_awaits_ = -1;
  bool main_awaits_link_ = false;
  std::deque<SideWork> unjoined_;
};

}  // namespace inkmend
