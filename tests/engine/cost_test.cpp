// Declared bytes against the memory that each launch of a whole step touches. A launch runs alone on a fresh mapping,
// and the operating system then tells which of its pages came into being.
#include <doctest/doctest.h>
#include <sys/mman.h>
#include <unistd.h>

#include "kernels/adapter/adapter.h"
#include "kernels/attention/attention.h"
#include "kernels/gemm/gemm.h"
#include "kernels/group_norm/group_norm.h"
#include "kernels/layer_norm/layer_norm.h"
#include "kernels/layout/layout.h"
#include "kernels/pixel_shuffle/pixel_shuffle.h"
#include "tests/engine/support/pages.h"
#include "tests/engine/support/passes.h"

namespace inkmend {
namespace {

// Blocks that each start on a page.
class WatchedMemory {
 public:
  explicit WatchedMemory(const std::vector<int64_t>& sizes) : sizes_(sizes) {
    for (const int64_t size : sizes) starts_.push_back(std::exchange(pages_, pages_ + (size + page_ - 1) / page_));
    void* mapped = mmap(nullptr, pages_ * page_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(mapped != MAP_FAILED);
    madvise(mapped, pages_ * page_, MADV_NOHUGEPAGE);
    memory_ = {static_cast<std::byte*>(mapped), [bytes = pages_ * page_](std::byte* all) { munmap(all, bytes); }};
  }

  std::byte* block(size_t index) const { return memory_.get() + starts_[index] * page_; }

  // Of the blocks before `flat`, each touched page counts. The others hold many tensors, so the first and last page of
  // a run may be mostly a neighbour's, and do not.
  int64_t bytes_touched_by(const std::function<void()>& work, size_t flat) const {
    madvise(memory_.get(), pages_ * page_, MADV_DONTNEED);
    work();
    std::vector<unsigned char> present(pages_ + 1);
    REQUIRE(mincore(memory_.get(), pages_ * page_, present.data()) == 0);
    int64_t bytes = 0;
    for (size_t i = 0; i < sizes_.size(); ++i) {
      const unsigned char* page = &present[starts_[i]];
      for (int64_t left = sizes_[i]; left > 0; left -= page_, ++page) {
        if ((i < flat ? page[0] : page[-1] & page[0] & page[1]) & 1) bytes += std::min(left, page_);
      }
    }
    return bytes;
  }

 private:
  int64_t page_ = sysconf(_SC_PAGESIZE), pages_ = 0;
  std::vector<int64_t> sizes_, starts_;
  Buffer memory_;
};

// What lies between the parts of a tensor that a launch uses, such as the other half of a concatenation. It shares
// their pages without being moved.
int64_t bytes_skipped(const Launch& launch) {
  int64_t skipped = 0;
  const auto slice = [&](const Strided& x, int64_t pixels, int channels, DType type) {
    if (x.data) skipped += (x.stride - channels) * pixels * size_of(type);
  };
  const auto sides = [&](const ShuffleSides& s) {
    slice(s.coarse, s.coarse_shape.pixels(), s.coarse_shape.c, s.type);
    slice(s.fine, 4 * s.coarse_shape.pixels(), s.fine_channels, s.type);
  };
  const auto off_diagonal = [](const AttentionState& s) { return 4 * s.square() - s.blocks_bytes(); };
  const auto when = [&]<class Op>(const std::function<void(const Op&)>& visit) {
    if (const auto* op = op_of<Op>(launch)) visit(*op);
  };
  when(std::function([&](const Gemm& op) {
    const auto matrix = [&](const Matrix& x, int64_t rows, int columns, DType type) {
      slice({x.data, x.stride}, op.batch * (x.transposed ? columns : rows), x.transposed ? rows : columns, type);
    };
    matrix(op.a, op.m, op.k, op.type), matrix(op.b, op.k, op.n, op.type), matrix(op.c, op.m, op.n, op.result_type);
  }));
  when(std::function([&](const AddChannels& op) {
    for (const Strided& x : {op.a, op.b, op.sum}) slice(x, op.pixels, op.channels, op.type);
  }));
  when(std::function([&](const PixelShuffle& op) { sides(op.sides); }));
  when(std::function([&](const PixelUnshuffle& op) { sides(op.sides); }));
  when(std::function([&](const GroupNormFwd& op) { slice(op.y, op.in.shape.pixels(), op.in.shape.c, op.in.type); }));
  when(std::function([&](const GroupNormBwd& op) { slice(op.dy, op.in.shape.pixels(), op.in.shape.c, op.in.type); }));
  when(std::function([&](const LayerNormBwd& op) { slice(op.residual, op.in.pixels, op.in.channels, op.in.type); }));
  when(std::function([&](const Modulate& op) {
    slice(op.dy, op.shape.pixels(), op.shape.c, op.type);
    if (op.dy.data) skipped += op.shape.size() * size_of(op.type);  // the shifts
  }));
  when(std::function([&](const AttentionFwd& op) {
    skipped += op.splits * off_diagonal(op.state) + op.chunks * op.state.row_bytes();  // the last is the squares of v
  }));
  when(std::function([&](const AttentionBwd& op) { skipped += off_diagonal(op.state); }));
  return skipped;
}

void check_step(const ModelSpec& spec, DType precision) {
  constexpr int kImages = 2, kSide = 64;
  Device cpu(DeviceKind::Cpu, precision);
  ParameterLayout layout;
  const std::unique_ptr<Network> network = build_network(spec, layout);
  const auto record = [&](Recorder& recorder, void* weights, void* rounded, void* gradients) {
    record_passes(recorder, {static_cast<float*>(weights), static_cast<Bf16*>(rounded), static_cast<float*>(gradients)},
                  *network, kImages, kSide);
  };
  Recorder rehearsal(cpu);
  std::vector<float> never_read(layout.size);
  record(rehearsal, never_read.data(), never_read.data(), never_read.data());

  std::vector<int64_t> sizes;
  for (const Lifetime& block : rehearsal.lifetimes()) sizes.push_back(block.bytes);
  const size_t flat = sizes.size();
  sizes.insert(sizes.end(), 3, int64_t{4} * layout.size);
  const WatchedMemory memory(sizes);
  std::vector<std::byte*> addresses;
  for (size_t i = 0; i < flat; ++i) addresses.push_back(memory.block(i));
  Recorder recorder(cpu, addresses);
  record(recorder, memory.block(flat), memory.block(flat + 1), memory.block(flat + 2));

  int64_t all_touched = 0, all_declared = 0;
  for (const Launch& launch : recorder.take_launches()) {
    INFO(std::string(launch.name));
    const int64_t touched = memory.bytes_touched_by(launch.run, flat) - bytes_skipped(launch);
    CHECK(touched <= launch.cost.bytes);
    all_touched += touched, all_declared += launch.cost.bytes;
  }
  CHECK(all_touched > all_declared * 3 / 4);  // so the pages were seen; second passes make up the rest
}

}  // namespace

TEST_CASE("no launch of a step touches more memory than it declares") {
  const DType precision = Device(DeviceKind::Cpu).precision();
  check_step(tiny_unet(), precision);
  check_step(tiny_degan(), precision);
  check_step(tiny_nafnet(), precision);
  check_step(docrestormer({{"width", 16}, {"blocks", std::vector<int64_t>{1, 1, 1, 1}}, {"refinement", 1}}), precision);
}

}  // namespace inkmend
