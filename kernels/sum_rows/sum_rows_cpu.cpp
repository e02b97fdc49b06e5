#include "kernels/cpu/parallel.h"
#include "kernels/sum_rows/sum_rows_math.h"

namespace inkmend {
namespace {

template <class Op>
void sum_loss_rows(const Op& op) {
  double numerator = 0, denominator = 0;
  for (int row = 0; row < op.partials.rows; ++row) {
    numerator += op.partials.sums[2 * row];
    denominator += op.partials.sums[2 * row + 1];
  }
  op.finish(static_cast<float>(numerator), static_cast<float>(denominator));
}

}  // namespace

void run(Cpu& cpu, const SumRows& op) {
  for_each(cpu, op.columns / kPack, [op](int pack) {
    Pack sum{};
    for (int row = 0; row < op.partials.rows; ++row) sum += load(op.partials.sums + row * op.columns + pack * kPack);
    store(op.sums + pack * kPack, sum);
  });
}

void run(Cpu& cpu, const SumSplits& op) { run_each(cpu, op); }
void run(Cpu&, const AddLossTerm& op) { sum_loss_rows(op); }
void run(Cpu&, const SumLossRows& op) { sum_loss_rows(op); }

void run(Cpu&, const SumChannels& op) {
  with_type(op.type, [&]<class T>(T) {
    parallel_for(op.shape.n * op.chunks, [op](int row) {
      std::vector<Pack> sums(op.shape.c / kPack);
      const Range pixels = op.pixels(row);
      const T *x = static_cast<const T*>(op.x), *times = static_cast<const T*>(op.times);
      for (int i = pixels.begin * op.shape.c; i < pixels.end * op.shape.c;) {
        for (Pack& sum : sums) sum += times ? load(x + i) * load(times + i) : load(x + i), i += kPack;
      }
      store_all(op.sums + row * op.shape.c, sums);
    });
  });
}

}  // namespace inkmend
