#include "kernels/core/program.h"

#include "kernels/core/error.h"

namespace inkmend {
namespace {

std::vector<Lifetime> find_lifetimes(Device& device, const Program::Build& build) {
  Recorder rehearsal(device);
  build(rehearsal);
  rehearsal.join();
  return rehearsal.lifetimes();
}

double gigabytes(int64_t bytes) { return static_cast<double>(bytes) / 1e9; }

}  // namespace

int64_t Program::measure(Device& device, const Build& build) {
  return plan_memory(find_lifetimes(device, build)).bytes;
}

bool Program::fits(Device& device, int64_t bytes, int64_t reserve) {
  return bytes + reserve <= static_cast<int64_t>(device.free_bytes());
}

Program::Program(Device& device, const Build& build, std::string_view remedy, Allocation allocation, int64_t reserve) {
  const std::vector<Lifetime> blocks = find_lifetimes(device, build);
  const MemoryPlan plan = plan_memory(blocks);
  arena_bytes_ = plan.bytes;
  if (!fits(device, plan.bytes, reserve)) {
    fail("this needs {:.1f} GB, but {} has {:.1f} GB free; {}", gigabytes(plan.bytes + reserve),
         device.backend().name(), gigabytes(static_cast<int64_t>(device.free_bytes())), remedy);
  }

  std::vector<std::byte*> addresses;
  if (allocation == Allocation::Arena) {
    buffers_.push_back(device.allocate(plan.bytes));
    for (const int64_t offset : plan.offsets) addresses.push_back(buffers_[0].get() + offset);
  } else {
    for (const Lifetime& block : blocks) {
      buffers_.push_back(device.upload(std::vector<uint8_t>(block.bytes, 0xFF)));
      addresses.push_back(buffers_.back().get());
    }
  }

  Recorder recorder(device, std::move(addresses));
  build(recorder);
  launches_ = recorder.take_launches();
  replay_ = device.backend().replay(launches_);
}

Cost Program::cost() const {
  Cost sum;
  for (const Launch& launch : launches_) {
    sum.bytes += launch.cost.bytes;
    sum.flops += launch.cost.flops;
  }
  return sum;
}

}  // namespace inkmend
