// The scatter adds 64-bit fixed-point numbers, whose sum does not depend on the order in which threads arrive. The unit
// is 2^-46, so gradients resolve to 1.4e-14 and must stay under 131,072; those of a mean loss lie far inside both.
#include "kernels/cuda/launch.h"
#include "kernels/deform/deform_math.h"

namespace inkmend {
namespace {

using namespace deform;
using Fixed = unsigned long long;
constexpr float kUnitsInOne = 0x1p46F;

// One pack of one tap of one pixel, in the order of `columns`.
struct Item {
  int pixel, tap, channel;

  INK_FN Item(const Shape& s, int i)
      : pixel(i / (s.c / kPack) / kDeformTaps),
        tap(i / (s.c / kPack) % kDeformTaps),
        channel(i % (s.c / kPack) * kPack) {}
};

// A plane for each lane of a pack, so that the atomics of a warp fall on neighbouring words.
INK_FN Fixed* sum_at(const DeformBwd& op, int pack, int lane) {
  return static_cast<Fixed*>(op.sums) + (lane * op.forward.shape.packs() + pack);
}

template <class T>
struct GatherPack {
  DeformFwd op;

  INK_FN void operator()(int i) const {
    const Item item(op.shape, i);
    gather<T>(op, corners_of<T>(op, item.pixel, item.tap), item.pixel, item.tap, item.channel);
  }
};

struct ClearPack {
  DeformBwd op;

  INK_FN void operator()(int pack) const {
    INK_UNROLL for (int lane = 0; lane < kPack; ++lane) * sum_at(op, pack, lane) = 0;
  }
};

template <class T>
struct ScatterPack {
  DeformBwd op;

  INK_FN void operator()(int i) const {
    const Item item(op.forward.shape, i);
    scatter<T>(op.forward, item.pixel, item.tap, item.channel, [&](int pixel, const Pack& share) {
      const int pack = (pixel * op.forward.shape.c + item.channel) / kPack;
      INK_UNROLL for (int lane = 0; lane < kPack; ++lane) {
        atomicAdd(sum_at(op, pack, lane), static_cast<Fixed>(llrintf(share[lane] * kUnitsInOne)));
      }
    });
  }
};

template <class T>
struct FinishPack {
  DeformBwd op;

  INK_FN void operator()(int pack) const {
    Pack units{};
    INK_UNROLL for (int lane = 0; lane < kPack; ++lane) units[lane] =
        static_cast<float>(static_cast<int64_t>(*sum_at(op, pack, lane)));
    store(static_cast<T*>(op.dx) + pack * kPack, units * (1 / kUnitsInOne));
  }
};

}  // namespace

void run(Cuda& gpu, const DeformFwd& op) {
  with_type(op.type, [&]<class T>(T) { for_each(gpu, op.shape.packs() * kDeformTaps, GatherPack<T>{op}); });
}

void run(Cuda& gpu, const DeformBwd& op) {
  const int packs = op.forward.shape.packs();
  with_type(op.forward.type, [&]<class T>(T) {
    const OffsetGradientPack<T> offsets{op};
    for_each(gpu, offsets.count(), offsets);
    for_each(gpu, packs, ClearPack{op});
    for_each(gpu, packs * kDeformTaps, ScatterPack<T>{op});
    for_each(gpu, packs, FinishPack<T>{op});
  });
}

}  // namespace inkmend
