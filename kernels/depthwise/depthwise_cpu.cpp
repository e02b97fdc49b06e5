// A task takes one chunk of tiles, and 32 channels where the processor has AVX-512. The rest go 16 at a time.
#include "kernels/cpu/parallel.h"
#include "kernels/depthwise/strip_cpu.h"

namespace inkmend {

void run(Cpu&, const Depthwise& op) {
  using namespace depthwise;
  constexpr int kNarrowChannels = Lanes<Pack>::kChannels;
#ifdef __x86_64__
  // Every processor that has these two also has the other parts that the file is compiled for.
  const int wide =
      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") ? op.shape.c / kWideChannels : 0;
#else
  constexpr int wide = 0;
#endif
  const int slices = wide + divide_up(op.shape.c - wide * kWideChannels, kNarrowChannels);
  parallel_for(op.shape.n * op.chunks * slices, [&](int task) {
    const int row_of_sums = task / slices, slice = task % slices;
#ifdef __x86_64__
    if (slice < wide) return run_wide_task(op, row_of_sums, slice * kWideChannels);
#endif
    run_task<Pack>(op, row_of_sums, wide * kWideChannels + (slice - wide) * kNarrowChannels);
  });
}

}  // namespace inkmend
