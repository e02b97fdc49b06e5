#include "kernels/cpu/parallel.h"
#include "kernels/form_loss/form_loss_math.h"
#include "kernels/ssim/tile_cpu.h"

namespace inkmend {

void run(Cpu&, const FormLossFwd& op) {
  parallel_for(op.in.pages.tiles(), [&](int tile) {
    const form_loss::Forward done = ssim::filter_tile(form_loss::Forward{op.in}, op.in.pages.shape, tile);
    done.each_term([&](int term, float numerator, float denominator) {
      op.sums[term][2 * tile] = numerator;
      op.sums[term][2 * tile + 1] = denominator;
    });
  });
}

void run(Cpu&, const FormLossBwd& op) {
  parallel_for(op.in.pages.tiles(),
               [&](int tile) { ssim::filter_tile(form_loss::Backward{op}, op.in.pages.shape, tile); });
}

}  // namespace inkmend
