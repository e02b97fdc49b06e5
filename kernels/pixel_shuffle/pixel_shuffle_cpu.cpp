#include <vector>

#include "kernels/cpu/parallel.h"
#include "kernels/pixel_shuffle/pixel_shuffle_math.h"

namespace inkmend {
namespace {

constexpr int kPixelsAhead = 8;

// The fine side may be half of a concatenation, whose gaps throw the processor's own prefetching off.
template <class T>
INK_FN void prefetch_fine(const ShuffleSides& s, int pixel) {
  for (int channel = 0; channel < s.fine_channels; channel += 64 / sizeof(T)) {
    INK_UNROLL for (int k = 0; k < 4; ++k)
        __builtin_prefetch(s.fine.at<T>(fine_pixel(s.coarse_shape, pixel, k), channel));
  }
}

}  // namespace

void run(Cpu& cpu, const PixelShuffle& op) { run_each(cpu, op); }

void run(Cpu&, const PixelUnshuffle& op) {
  with_type(op.sides.type, [&]<class T>(T) {
    parallel_for(op.channel_sums.rows, [op](int chunk) {
      const int packs = op.sides.fine_channels / kPack;
      std::vector<Pack> sums(packs);
      const Range pixels = part_of(op.sides.coarse_shape.pixels(), op.channel_sums.rows, chunk);
      for (int pixel = pixels.begin; pixel < pixels.end; ++pixel) {
        prefetch_fine<T>(op.sides, std::min(pixel + kPixelsAhead, pixels.end - 1));
        for (int pack = 0; pack < packs; ++pack) sums[pack] += unshuffle_packs<T>(op.sides, pixel, pack * kPack);
      }
      if (op.channel_sums.sums) store_all(op.channel_sums.sums + chunk * packs * kPack, sums);
    });
  });
}

}  // namespace inkmend
