#include "kernels/cpu/parallel.h"
#include "kernels/layer_norm/layer_norm_math.h"

namespace inkmend {

template <class T>
using Pixel = layer_norm::Pixel<T, kMaxLayerNormChannels / kPack, Alone>;

void run(Cpu&, const LayerNormFwd& op) {
  constexpr int kPixelsATask = 64;
  with_type(op.in.type, [&]<class T>(T) {
    parallel_for(divide_up(op.in.pixels, kPixelsATask), [&](int task) {
      const LayerNormInput in = op.in;
      const int end = std::min(in.pixels, (task + 1) * kPixelsATask);
      for (int pixel = task * kPixelsATask; pixel < end; ++pixel) Pixel<T>(in, {}, pixel, end).forward(op.y);
    });
  });
}

void run(Cpu&, const LayerNormBwd& shared_op) {
  with_type(shared_op.in.type, [&]<class T>(T) {
    parallel_for(shared_op.daffine.rows, [&](int chunk) {
      const LayerNormBwd op = shared_op;
      const int packs = op.in.channels / kPack;
      std::vector<Pack> sums(2 * packs);
      const Range pixels = part_of(op.in.pixels, op.daffine.rows, chunk);
      for (int pixel = pixels.begin; pixel < pixels.end; ++pixel) {
        Pixel<T>(op.in, {}, pixel, pixels.end).backward(op, [&](int k, const Pack& dweight, const Pack& dbias) {
          sums[k] += dweight;
          sums[packs + k] += dbias;
        });
      }
      store_all(op.daffine.sums + chunk * 2 * op.in.channels, sums);
    });
  });
}

}  // namespace inkmend
