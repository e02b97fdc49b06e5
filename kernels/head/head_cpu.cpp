#include <algorithm>

#include "kernels/cpu/parallel.h"
#include "kernels/head/head_math.h"

namespace inkmend {

void run(Cpu& cpu, const HeadFwd& op) {
  with_type(op.type, [&]<class T>(T) {
    for_each(cpu, op.shape.pixels(), [op](int pixel) {
      Pack dot{};
      for (int c = 0; c < op.shape.c; c += kPack) dot += load(op.weights + c) * head::input<T>(op, pixel, c);
      head::finish(op, pixel, total(dot));
    });
  });
}

void run(Cpu&, const HeadBwd& op) {
  with_type(op.forward.type, [&]<class T>(T) {
    parallel_for(op.dweights.rows, [op](int chunk) {
      const Shape& s = op.forward.shape;
      float* sums = op.dweights.sums + chunk * (s.c + kPack);
      std::fill_n(sums, s.c + kPack, 0.0F);
      const Range pixels = part_of(s.pixels(), op.dweights.rows, chunk);
      for (int pixel = pixels.begin; pixel < pixels.end; ++pixel) {
        const float g = head::gradient(op, pixel);
        for (int c = 0; c < s.c; c += kPack) {
          store(sums + c, load(sums + c) + g * head::input<T>(op.forward, pixel, c));
          head::write_dx<T>(op, pixel, c, g * load(op.forward.weights + c));
        }
        sums[s.c] += g;
      }
    });
  });
}

}  // namespace inkmend
