#include "kernels/cpu/parallel.h"
#include "kernels/sum_rows/sum_rows.h"

namespace inkmend {

void run(Cpu& cpu, const SumRows& op) {
  for_each(cpu, op.columns / kPack, [op](int pack) {
    Pack sum{};
    for (int row = 0; row < op.partials.rows; ++row) sum += load(op.partials.sums + row * op.columns + pack * kPack);
    store(op.sums + pack * kPack, sum);
  });
}

void run(Cpu&, const AddLossTerm& op) {
  double numerator = 0, denominator = 0;
  for (int row = 0; row < op.partials.rows; ++row) {
    numerator += op.partials.sums[2 * row];
    denominator += op.partials.sums[2 * row + 1];
  }
  op.finish(static_cast<float>(numerator), static_cast<float>(denominator));
}

}  // namespace inkmend
