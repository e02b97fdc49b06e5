#include <algorithm>

#include "kernels/cpu/parallel.h"
#include "kernels/deform/deform_math.h"

namespace inkmend {

using namespace deform;

void run(Cpu& cpu, const DeformFwd& op) {
  with_type(op.type, [&]<class T>(T) {
    for_each(cpu, op.shape.pixels() * kDeformTaps, [op](int i) {
      const int pixel = i / kDeformTaps, tap = i % kDeformTaps;
      const Corners at = corners_of<T>(op, pixel, tap);
      for (int channel = 0; channel < op.shape.c; channel += kPack) gather<T>(op, at, pixel, tap, channel);
    });
  });
}

// A task owns one pack of channels of one image, so it scatters in a fixed order and needs no atomics.
void run(Cpu& cpu, const DeformBwd& op) {
  const Shape s = op.forward.shape;
  with_type(op.forward.type, [&]<class T>(T) {
    const OffsetGradientPack<T> offsets{op};
    for_each(cpu, offsets.count(), offsets);
    parallel_for(s.n * (s.c / kPack), [&](int task) {
      const DeformFwd forward = op.forward;
      const int first = task / (s.c / kPack) * s.area(), channel = task % (s.c / kPack) * kPack;
      float* sums = static_cast<float*>(op.sums) + task * s.area() * kPack;
      std::fill_n(sums, s.area() * kPack, 0.0F);
      for (int pixel = first; pixel < first + s.area(); ++pixel) {
        for (int tap = 0; tap < kDeformTaps; ++tap) {
          scatter<T>(forward, pixel, tap, channel, [&](int target, const Pack& share) {
            float* sum = sums + (target - first) * kPack;
            store(sum, load(sum) + share);
          });
        }
      }
      for (int i = 0; i < s.area(); ++i)
        store(static_cast<T*>(op.dx) + ((first + i) * s.c + channel), load(sums + i * kPack));
    });
  });
}

}  // namespace inkmend
