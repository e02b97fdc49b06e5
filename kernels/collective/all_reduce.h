// values = Σ over the ranks of values, in place and with the same bits on every rank: through NCCL between GPUs, and
// through Gloo between CPUs. Record it with Recorder::sum_over_ranks, which gives it its lane.
// Bytes: the values read and written, on this rank.
#pragma once
#include "kernels/core/op.h"

namespace inkmend {

struct AllReduce {
  static const char* name() { return "all_reduce"; }
  float* values;
  int count;

  Cost cost() const { return {int64_t{8} * count}; }
};
void run(Cpu& cpu, const AllReduce& op);
void run(Cuda& gpu, const AllReduce& op);

}  // namespace inkmend
