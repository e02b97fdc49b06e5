// A block takes one chunk (x) of one image (y). Wherever groups are summed, warp g takes group g.
#include "kernels/cuda/reduce.h"
#include "kernels/group_norm/group_norm_math.h"

namespace inkmend {
namespace {

using namespace group_norm;
static_assert(kGroups == kWarps);

INK_FN int group() { return thread_index() / kWarp; }
INK_FN int lane() { return thread_index() % kWarp; }
INK_FN int group_slot(const GroupNormInput& in, int chunk) {
  return (block_y() * in.chunks + chunk) * kGroups + group();
}

INK_FN ShiftedSums warp_sums(const ShiftedSums& own) {
  return {own.shift, warp_sum(own.count), warp_sum(own.linear), warp_sum(own.square)};
}

template <class T>
__global__ void __launch_bounds__(kThreads, 4) moments_kernel(const GroupNormFwd op) {
  const Shape& s = op.in.shape;
  const Columns at(s.c);
  const Range cells = cells_of(op.in, block_x());
  float* totals = shared_floats();
  float* shifts = totals + Columns::shared_floats_for(2);

  const Pack shift = chunk_shift<T>(op.in, block_y(), cells, at.channel);
  Pack sums[2] = {};
  at.forwards(cells, [&](int cell) {
    add_moments<T>(op.in, {s, block_y(), cell}, at.channel, shift, sums[0], sums[1]);
  });
  if (at.row == 0) store(shifts + at.channel, shift);
  at.add_rows(sums, totals);

  const int size = s.c / kGroups, first = group() * size;
  const auto of_channel = [&](int c) {
    return ShiftedSums{shifts[c], pixels_in(s, cells), totals[c], totals[s.c + c]};
  };
  ShiftedSums merged{of_channel(first).moments().mean};
  for (int c = lane(); c < size; c += kWarp) merged.add(of_channel(first + c).moments());
  merged = warp_sums(merged);
  if (lane() == 0) op.moments[group_slot(op.in, block_x())] = merged.moments();
}

// Every block merges its image's moments for itself, which is cheaper than a launch between the passes.
template <class T, bool kPool>
__global__ void __launch_bounds__(kThreads) normalise_kernel(const GroupNormFwd op) {
  auto* scales = reinterpret_cast<GroupScale*>(shared_floats());
  ShiftedSums merged{op.moments[group_slot(op.in, 0)].mean};
  for (int chunk = lane(); chunk < op.in.chunks; chunk += kWarp) merged.add(op.moments[group_slot(op.in, chunk)]);
  merged = warp_sums(merged);
  if (lane() == 0) {
    scales[group()] = merged.scale();
    if (block_x() == 0) op.in.scales[block_y() * kGroups + group()] = merged.scale();
  }
  __syncthreads();

  const Columns at(op.in.shape.c);
  const Affine affine(op.in, scales, at.channel);
  at.backwards(cells_of(op.in, block_x()), [&](int cell) {
    normalise<T, kPool>(op, {op.in.shape, block_y(), cell}, at.channel, affine);
  });
}

template <class T, bool kPool>
__global__ void __launch_bounds__(kThreads, kResident<T>) gradient_sums_kernel(const GroupNormBwd op) {
  const Shape& s = op.in.shape;
  const Columns at(s.c);
  const GroupScale* scales = op.in.scales + block_y() * kGroups;
  const Affine affine(op.in, scales, at.channel);
  Pack sums[2] = {};
  at.forwards(cells_of(op.in, block_x()), [&](int cell) {
    each_gradient<T, kPool>(op, {s, block_y(), cell}, at.channel, affine, [&](int, const Pack& centred, const Pack& g) {
      sums[0] += g * centred;
      sums[1] += g;
    });
  });
  float* totals = shared_floats();
  at.add_rows(sums, totals);

  const int size = s.c / kGroups;
  float* daffine = op.daffine + (block_y() * op.in.chunks + block_x()) * 2 * s.c;
  float with_x = 0, plain = 0;
  for (int c = group() * size + lane(); c < (group() + 1) * size; c += kWarp) {
    const float dweight = totals[c] * scales[group()].inverse_deviation, dbias = totals[s.c + c];
    with_x += op.in.affine[c] * dweight;
    plain += op.in.affine[c] * dbias;
    daffine[c] = dweight;
    daffine[s.c + c] = dbias;
  }
  with_x = warp_sum(with_x);
  plain = warp_sum(plain);
  if (lane() < 2) op.group_sums[2 * group_slot(op.in, block_x()) + lane()] = lane() == 0 ? with_x : plain;
}

template <class T, bool kPool>
__global__ void __launch_bounds__(kThreads, kResident<T>) input_gradient_kernel(const GroupNormBwd op) {
  auto* feedback = reinterpret_cast<Feedback*>(shared_floats());
  const GroupScale scale = op.in.scales[block_y() * kGroups + group()];
  float with_x = 0, plain = 0;
  for (int chunk = lane(); chunk < op.in.chunks; chunk += kWarp) {
    with_x += op.group_sums[2 * group_slot(op.in, chunk)];
    plain += op.group_sums[2 * group_slot(op.in, chunk) + 1];
  }
  with_x = warp_sum(with_x);
  plain = warp_sum(plain);
  if (lane() == 0) feedback[group()] = Feedback::of(op.in.shape, scale, with_x, plain);
  __syncthreads();

  const Columns at(op.in.shape.c);
  const InputGradient gradient(op.in, block_y(), feedback, at.channel);
  at.backwards(cells_of(op.in, block_x()), [&](int cell) {
    gradient.write<T, kPool>(op, {op.in.shape, block_y(), cell}, at.channel);
  });
}

Grid grid_of(const GroupNormInput& in, int shared) { return {in.chunks, in.shape.n, shared}; }

}  // namespace

void run(Cuda& gpu, const GroupNormFwd& op) {
  with_type(op.in.type, [&]<class T>(T) {
    launch(gpu, moments_kernel<T>, grid_of(op.in, Columns::shared_floats_for(2) + op.in.shape.c), op);
    launch(gpu, op.pooled ? normalise_kernel<T, true> : normalise_kernel<T, false>, grid_of(op.in, 2 * kGroups), op);
  });
}

void run(Cuda& gpu, const GroupNormBwd& op) {
  with_type(op.in.type, [&]<class T>(T) {
    launch(gpu, op.dpooled ? gradient_sums_kernel<T, true> : gradient_sums_kernel<T, false>,
           grid_of(op.in, Columns::shared_floats_for(2)), op);
    launch(gpu, op.dpooled ? input_gradient_kernel<T, true> : input_gradient_kernel<T, false>,
           grid_of(op.in, 2 * kGroups), op);
  });
}

}  // namespace inkmend
