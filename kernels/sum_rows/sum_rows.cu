#include "kernels/cuda/reduce.h"
#include "kernels/sum_rows/sum_rows_math.h"

namespace inkmend {
namespace {

// A block takes a strip of columns. Many rows call for narrow strips, so that more threads share them.
constexpr int strip_width(int rows) { return rows > 64 ? 32 : rows > 8 ? 256 : kMaxChannels; }

__global__ void __launch_bounds__(kThreads) sum_rows_kernel(const SumRows op) {
  const int strip = strip_width(op.partials.rows), first = block_x() * strip;
  const Columns at(min(strip, op.columns - first));
  Pack sum[1] = {};
  at.forwards({0, op.partials.rows},
              [&](int row) { sum[0] += load(op.partials.sums + row * op.columns + first + at.channel); });
  at.add_rows(sum, shared_floats());
  copy_by_block(op.sums + first, shared_floats(), at.channels);
}

template <class T>
__global__ void __launch_bounds__(kThreads) sum_channels_kernel(const SumChannels op) {
  const Columns at(op.shape.c);
  Pack sum[1] = {};
  at.forwards(op.pixels(block_x()), [&](int pixel) {
    const int i = pixel * at.channels + at.channel;
    const Pack x = load(static_cast<const T*>(op.x) + i);
    sum[0] += op.times ? x * load(static_cast<const T*>(op.times) + i) : x;
  });
  at.add_rows(sum, shared_floats());
  copy_by_block(op.sums + block_x() * at.channels, shared_floats(), at.channels);
}

template <class Op>
__global__ void __launch_bounds__(kThreads) loss_term_kernel(const Op op) {
  float numerator = 0, denominator = 0;
  for (int row = thread_index(); row < op.partials.rows; row += kThreads) {
    numerator += op.partials.sums[2 * row];
    denominator += op.partials.sums[2 * row + 1];
  }
  numerator = block_sum(numerator, shared_floats());
  denominator = block_sum(denominator, shared_floats() + kWarps);
  if (thread_index() == 0) op.finish(numerator, denominator);
}

template <class Op>
void sum_loss_rows(Cuda& gpu, const Op& op) {
  launch(gpu, loss_term_kernel<Op>, {.shared_floats = 2 * kWarps}, op);
}

}  // namespace

void run(Cuda& gpu, const SumRows& op) {
  launch(gpu, sum_rows_kernel,
         {.x = divide_up(op.columns, strip_width(op.partials.rows)), .shared_floats = Columns::shared_floats_for(1)},
         op);
}

void run(Cuda& gpu, const SumSplits& op) { run_each(gpu, op); }
void run(Cuda& gpu, const AddLossTerm& op) { sum_loss_rows(gpu, op); }
void run(Cuda& gpu, const SumLossRows& op) { sum_loss_rows(gpu, op); }

void run(Cuda& gpu, const SumChannels& op) {
  with_type(op.type, [&]<class T>(T) {
    launch(gpu, sum_channels_kernel<T>, {.x = op.shape.n * op.chunks, .shared_floats = Columns::shared_floats_for(1)},
           op);
  });
}

}  // namespace inkmend
