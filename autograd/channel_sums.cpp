#include "autograd/channel_sums.h"

#include "autograd/demands.h"
#include "kernels/sum_rows/sum_rows.h"

namespace inkmend {

Tensor channel_sums(Tape& t, const Tensor& x, const Tensor& times) {
  Demands(t, "channel_sums").channels(x.shape, kPack, kMaxChannels);
  const int chunks = t.recorder().chunks(x.shape.n, x.shape.area(), 4 * kMaxChannels / x.shape.c, 8);
  Tensor sums = t.floats(x.shape.n * chunks, x.shape.c);
  t.run(SumChannels{x.type, x.shape, x.dense(), chunks, sums.floats(), times.dense()});
  return sums;
}

void add_biased_gradient(Tape& t, const std::shared_ptr<Tensor>& slot, Weight bias, const Tensor& gradient) {
  if (t.learns(bias)) t.recorder().aside([&] { t.sum_gradient(bias, channel_sums(t, gradient)); });
  t.add_gradient(slot, gradient);
}

}  // namespace inkmend
