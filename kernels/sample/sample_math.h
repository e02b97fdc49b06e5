#pragma once
#include "kernels/core/pack.h"
#include "kernels/core/random.h"
#include "kernels/sample/sample.h"

namespace inkmend {

// Eight bytes from any offset, as two aligned loads.
INK_FN uint64_t load_bytes(const uint8_t* pixels, int64_t offset) {
  const auto* words = reinterpret_cast<const uint64_t*>(pixels) + offset / 8;
  const int shift = static_cast<int>(offset % 8) * 8;
  return words[0] >> shift | words[1] << (63 - shift) << 1;
}

// One pack of a row of a patch, in all its planes.
struct SamplePack {
  SamplePatches op;

  INK_FN void operator()(int i) const {
    const int packs = divide_up(op.side, kPack), row = i / packs % op.side, patch = i / packs / op.side;
    const Reach reach(i % packs, op.side);
    const int index = op.rank * op.batch + patch;
    const uint64_t key = mix(mix(mix(0, op.seed), *op.step), index);
    const PageEntry page = op.pages[op.pages_in_turn ? (*op.step * op.ranks * op.batch + index) % op.page_count
                                                     : random_below(mix(key, 0), op.page_count)];
    constexpr int kChances = 1 << 16;
    const bool on_ink =
        page.spots > 0 && static_cast<float>(random_below(mix(key, 3), kChances)) < op.ink_share * kChances;
    const Spot spot = on_ink ? op.spots[page.first_spot + random_below(mix(key, 4), page.spots)] : Spot{};
    const auto start = [&](int length, int ink, int axis) {
      if (length <= op.side) return 0;
      const int last = length - op.side;
      const int low = on_ink && ink >= op.side ? ink - op.side + 1 : 0, high = on_ink && ink < last ? ink : last;
      return low + random_below(mix(key, axis), high - low + 1);
    };
    // A page smaller than the patch repeats its last row and column.
    const auto within = [](int position, int length) { return position < length ? position : length - 1; };
    const int y = within(start(page.height, spot.y, 1) + row, page.height);
    const int x = within(start(page.width, spot.x, 2) + reach.first, page.width);

    INK_UNROLL for (int role = 0; role < kPageRoles; ++role) {
      const Planes& to = op.patches[role];
      for (int c = 0; c < to.channels; ++c) {
        const uint64_t bytes =
            load_bytes(op.pixels, page.offsets[role] + (int64_t{c} * page.height + y) * page.width + x);
        Pack levels{};
        INK_UNROLL for (int k = 0; k < kPack; ++k) {
          levels[k] = static_cast<uint8_t>(bytes >> (8 * within(k, page.width - x)));
        }
        store(to.data + ((patch * to.channels + c) * op.side + row) * op.side, reach, levels / 255.0F);
      }
    }
  }
};

template <class Processor>
void run_each(Processor& processor, const SamplePatches& op) {
  for_each(processor, op.batch * op.side * divide_up(op.side, kPack), SamplePack{op});
}

}  // namespace inkmend
