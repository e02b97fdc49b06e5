#include <numeric>

#include "kernels/adamw/adamw_math.h"
#include "kernels/cpu/parallel.h"

namespace inkmend {

void run(Cpu& cpu, const AdamW& op) {
  parallel_for(op.squares.rows, [&](int chunk) { op.squares.sums[chunk] = adamw::sum_squares(op, chunk, 0, 1); });
  adamw::begin_step(op, std::accumulate(op.squares.sums, op.squares.sums + op.squares.rows, 0.0F));
  for_each(cpu, op.count / kPack, adamw::UpdatePack{op});
}

void run(Cpu& cpu, const UndoIfFailed& op) { for_each(cpu, op.update.count / kPack, adamw::UndoPack{op}); }

}  // namespace inkmend
