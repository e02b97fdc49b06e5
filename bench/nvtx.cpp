#include "bench/nvtx.h"

#ifdef INKMEND_WITH_CUDA
#include <nvtx3/nvToolsExt.h>
#else
namespace {
void nvtxRangePushA(const char*) {}
void nvtxRangePop() {}
}  // namespace
#endif

namespace inkmend::bench {

NvtxRange::NvtxRange(const std::string& name) { nvtxRangePushA(name.c_str()); }
NvtxRange::~NvtxRange() { nvtxRangePop(); }

}  // namespace inkmend::bench
