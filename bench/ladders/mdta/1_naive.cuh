// The paper's figure, a kernel a box and a thread a result.
#pragma once
#include "autograd/attention_ops.h"
#include "bench/ladders/kit.h"
#include "kernels/gemm/gemm.h"
#include "kernels/layout/layout.h"

namespace inkmend::mdta_ladder::naive {

template <class T>
struct Pixels {
  Shape s;  // with the channels of q, k and v
  T* qkv;
  float* squares = nullptr;  // [images, channels of q and k]
  const T* unfiltered = nullptr;
  const float* taps = nullptr;

  constexpr int normalised_channels() const { return s.c / 3 * 2; }
};

INK_FN float inverse_norm(float square) { return 1 / fmaxf(sqrtf(square), 1e-12F); }

template <class T>
__global__ void filter_kernel(const Pixels<T> op) {
  const Shape& s = op.s;
  const int i = global_thread(), row = i / s.c / s.w % s.h, column = i / s.c % s.w;
  if (i >= s.size()) return;
  float sum = 0;
  for (int tap = 0; tap < 9; ++tap) {
    const int down = tap / 3 - 1, across = tap % 3 - 1;
    if (row + down < 0 || row + down >= s.h || column + across < 0 || column + across >= s.w) continue;
    sum += op.taps[tap * s.c + i % s.c] * get(op.unfiltered, i + (down * s.w + across) * s.c);
  }
  put(op.qkv, i, sum);
}

template <class T>
__global__ void squares_kernel(const Pixels<T> op) {
  const int i = global_thread(), image = i / op.normalised_channels(), channel = i % op.normalised_channels();
  if (image >= op.s.n) return;
  float sum = 0;
  for (int pixel = image * op.s.area(); pixel < (image + 1) * op.s.area(); ++pixel) {
    const float value = get(op.qkv, pixel * op.s.c + channel);
    sum += value * value;
  }
  op.squares[i] = sum;
}

template <class T>
__global__ void normalise_kernel(const Pixels<T> op) {
  const int both = op.normalised_channels(), pixel = global_thread() / both, channel = global_thread() % both;
  if (pixel >= op.s.pixels()) return;
  const int i = pixel * op.s.c + channel;
  put(op.qkv, i, get(op.qkv, i) * inverse_norm(op.squares[pixel / op.s.area() * both + channel]));
}

template <class T>
struct Softmax {
  int rows, channels, d;  // d is the channels of a head
  const float *scores, *temperature;
  T* weights;  // zero outside the heads' blocks
};

template <class T>
__global__ void softmax_kernel(const Softmax<T> op) {
  const int row = global_thread(), head = row % op.channels / op.d;
  if (row >= op.rows) return;
  const auto logit = [&](int j) { return op.temperature[head] * op.scores[row * op.channels + j]; };
  float peak = -INFINITY, sum = 0;
  for (int j = head * op.d; j < (head + 1) * op.d; ++j) peak = fmaxf(peak, logit(j));
  for (int j = head * op.d; j < (head + 1) * op.d; ++j) sum += expf(logit(j) - peak);
  for (int j = 0; j < op.channels; ++j)
    put(op.weights, row * op.channels + j, j / op.d == head ? expf(logit(j) - peak) / sum : 0);
}

template <class T, class Result>
__global__ void product_kernel(const Gemm op) {
  const int item = global_thread() / (op.m * op.n), row = global_thread() / op.n % op.m,
            column = global_thread() % op.n;
  if (item >= op.batch) return;
  const auto at = [&](const Matrix& x, int i, int j) {
    return static_cast<int>(item * x.batch_stride) + (x.transposed ? j * x.stride + i : i * x.stride + j);
  };
  float sum = 0;
  for (int k = 0; k < op.k; ++k)
    sum += get(static_cast<const T*>(op.a.data), at(op.a, row, k)) *
           get(static_cast<const T*>(op.b.data), at(op.b, k, column));
  put(static_cast<Result*>(op.c.data), at(op.c, row, column), sum);
}

template <class T>
void by_threads(Tape& t, const Gemm& op) {
  launch(t, "product", op.cost(), op.result_type == DType::F32 ? product_kernel<T, float> : product_kernel<T, T>,
         a_thread_each(op.batch * op.m * op.n), op);
}

// One matrix an image, from its row `row` and its column `column` on.
inline Matrix matrices(const Tensor& x, int column, bool transposed = false, int row = 0) {
  return {x.data + (row * x.shape.c + column) * size_of(x.type), x.shape.c, transposed,
          int64_t{x.shape.area()} * x.shape.c};
}

// The boxes, which later rungs put together differently. Matrices between channels are [images, 1, c, c].
template <class T>
struct Steps {
  Tape& t;
  const AttentionWeights& weights;
  Shape s;
  void (*multiply)(Tape&, const Gemm&);
  DType type = t.precision();
  int c = s.c, d = s.c / weights.heads;

  Tensor filter(const Var& unfiltered) const {
    Tensor qkv = t.make(unfiltered.shape());
    const Pixels<T> op{qkv.shape, data_of<T>(qkv), nullptr, data_of<T>(unfiltered.value),
                       t.values(weights.filter.weights)};
    launch(t, "filter", {2 * bytes_of(qkv), 18 * op.s.size()}, filter_kernel<T>, a_thread_each(op.s.size()), op);
    return qkv;
  }

  Tensor squares(const Tensor& qkv) const {
    Tensor sums = t.make({qkv.shape.n, 1, 1, 2 * c}, DType::F32);
    const Pixels<T> op{qkv.shape, data_of<T>(qkv), sums.floats()};
    launch(t, "squares", {bytes_of(qkv) / 3 * 2 + bytes_of(sums)}, squares_kernel<T>, a_thread_each(sums.shape.size()),
           op);
    return sums;
  }

  void normalise(const Tensor& qkv, const Tensor& sums) const {
    const Pixels<T> op{qkv.shape, data_of<T>(qkv), sums.floats()};
    launch(t, "normalise", {bytes_of(qkv) / 3 * 4}, normalise_kernel<T>, a_thread_each(2 * s.size()), op);
  }

  Tensor scores(const Tensor& qkv) const {
    Tensor products = t.make({qkv.shape.n, 1, c, c}, DType::F32);
    for (int first = 0; first < c; first += d) {
      multiply(t, {type, DType::F32, d, d, qkv.shape.area(), matrices(qkv, first, true), matrices(qkv, c + first),
                   matrices(products, first, false, first), nullptr, qkv.shape.n});
    }
    return products;
  }

  Tensor softmax(const Tensor& products) const {
    Tensor a = t.make(products.shape);
    const Softmax<T> op{s.n * c, c, d, products.floats(), t.values(weights.temperature), data_of<T>(a)};
    launch(t, "softmax", {bytes_of(products) + bytes_of(a)}, softmax_kernel<T>, a_thread_each(op.rows), op);
    return a;
  }

  // residual + project_out(A·v)
  Var apply(const Tensor& a, const Tensor& qkv, const Var& residual) const {
    const Tensor mixed = t.make(s), y = t.make(s);
    for (int first = 0; first < c; first += d) {
      multiply(t, {type, type, s.area(), d, d, matrices(qkv, 2 * c + first), matrices(a, first, true, first),
                   matrices(mixed, first), nullptr, s.n});
    }
    multiply(t,
             {type, type, s.pixels(), c, c, {mixed.data, c}, {t.operand(weights.project_out), c, true}, {y.data, c}});
    t.run(AddChannels{type, s.pixels(), c, y.strided(), residual.value.strided(), y.strided()});
    return input(y);
  }

  Var as_drawn(const Var& unfiltered, const Var& residual) const {
    const Tensor qkv = filter(unfiltered);
    normalise(qkv, squares(qkv));
    return apply(softmax(scores(qkv)), qkv, residual);
  }
};

template <class T>
Var rung(Tape& t, const Var& qkv, const AttentionWeights& weights, const Var& residual) {
  return Steps<T>{t, weights, residual.shape(), by_threads<T>}.as_drawn(qkv, residual);
}

}  // namespace inkmend::mdta_ladder::naive
