// Compiled for AVX-512. It must share no function with other files, or the linker could give them its copy.
#include "kernels/depthwise/strip_cpu.h"

namespace inkmend::depthwise {

static_assert(Lanes<WidePack>::kChannels == kWideChannels);

void run_wide_task(const Depthwise& op, int row_of_sums, int channel) { run_task<WidePack>(op, row_of_sums, channel); }

}  // namespace inkmend::depthwise
