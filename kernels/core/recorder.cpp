#include "kernels/core/recorder.h"

#include <algorithm>
#include <limits>

#include "kernels/collective/all_reduce.h"
#include "kernels/collective/group.h"

namespace inkmend {
namespace {

// How far the side lane may fall behind. More lets it overlap more, and keeps more memory alive.
constexpr size_t kSideBacklog = 4;

}  // namespace

Memory Recorder::allocate(int64_t bytes) {
  const size_t block = lifetimes_.size();
  lifetimes_.push_back({.bytes = bytes, .first = now(), .end = std::numeric_limits<int>::max()});
  static std::byte unplaced;  // never accessed, but null would mean "absent" to an operation
  return {addresses_.empty() ? &unplaced : addresses_.at(block), [this, block](std::byte*) { release(block); }};
}

void Recorder::release(size_t block) {
  if (!unjoined_.empty() && lifetimes_[block].first <= unjoined_.back().last_launch) {
    unjoined_.back().held.push_back(block);
  } else {
    lifetimes_[block].end = now();
  }
}

void Recorder::add(const char* name, Cost cost, std::function<void()> run) {
  Launch launch{.name = name, .cost = cost, .lane = lane_, .after = -1, .run = std::move(run), .label = label_};
  if (lane_ == Lane::Side) {
    launch.after = last_on_main_;
    unjoined_.back().last_launch = now();
  } else if (lane_ == Lane::Main) {
    launch.after = std::exchange(main_awaits_, -1);
    launch.after_link = std::exchange(main_awaits_link_, false);
    last_on_main_ = now();
  }
  launches_.push_back(std::move(launch));
}

void Recorder::sum_over_ranks(float* values, int count) {
  const Lane usual = std::exchange(lane_, Lane::Link);
  run(AllReduce{values, count});
  lane_ = usual;
}

int Recorder::ranks() const { return device_.group().size(); }

void Recorder::aside(const std::function<void()>& work) {
  if (device_.kind() == DeviceKind::Cpu || lane_ == Lane::Side) return work();
  join_all_but(kSideBacklog - 1);
  unjoined_.push_back({.last_launch = unjoined_.empty() ? -1 : unjoined_.back().last_launch, .held = {}});
  lane_ = Lane::Side;
  work();
  lane_ = Lane::Main;
}

void Recorder::join_all_but(size_t kept) {
  for (; unjoined_.size() > kept; unjoined_.pop_front()) {
    main_awaits_ = std::max(main_awaits_, unjoined_.front().last_launch);
    for (const size_t block : unjoined_.front().held) lifetimes_[block].end = now();
  }
}

int Recorder::chunks(int images, int items, int least, int depth) const {
  return std::max(1, std::min(device_.backend().processors() * depth / images, items / std::max(1, least)));
}

std::vector<Launch> Recorder::take_launches() {
  join();
  return std::move(launches_);
}

}  // namespace inkmend
