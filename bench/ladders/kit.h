// What rungs are written with. A rung is `template <class T> … rung(…)`, with the signature that Headline gives it,
// where T is the type of activations. It records launches on the tape, as the functions in autograd/ do.
#pragma once
#include <stdexcept>

#include "autograd/tape.h"
#include "kernels/cuda/reduce.h"

namespace inkmend {

// One value at a time, where the shipped kernels load and store eight.
INK_FN float get(const float* from, int i) { return from[i]; }
INK_FN void put(float* to, int i, float value) { to[i] = value; }
INK_FN void put(Bf16* to, int i, float value) { to[i].bits = static_cast<uint16_t>(round_pair(value, 0)); }
INK_FN float get(const Bf16* from, int i) {
  const uint32_t bits = uint32_t{from[i].bits} << 16;
  float value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

INK_FN int global_thread() { return block_x() * kThreads + thread_index(); }

inline Grid a_thread_each(int64_t count, int shared = 0) {
  return {.x = divide_up(static_cast<int>(count), kThreads), .shared_floats = shared};
}

template <class T>
T* data_of(const Tensor& tensor) {
  return reinterpret_cast<T*>(tensor.data);
}

inline int64_t bytes_of(const Tensor& tensor) { return tensor.shape.size() * size_of(tensor.type); }

struct RungKernel {
  const char* label;
  Cost declared;
  std::function<void(Cuda&)> start;

  const char* name() const { return label; }
  Cost cost() const { return declared; }
};
inline void run(Cuda& gpu, const RungKernel& op) { op.start(gpu); }
inline void run(Cpu&, const RungKernel&) { throw std::runtime_error("a rung needs a GPU"); }

template <class Argument>
void launch(Tape& t, const char* name, Cost cost, void (*kernel)(Argument), Grid grid, const Argument& argument) {
  t.run(RungKernel{name, cost, [=](Cuda& gpu) { launch(gpu, kernel, grid, argument); }});
}

struct Zeros {
  float* data;
  int count;
};

static __global__ void clear_kernel(const Zeros op) {
  if (global_thread() < op.count) op.data[global_thread()] = 0;
}

// For atomics to add to.
inline Tensor zeros(Tape& t, Shape shape) {
  Tensor sums = t.make(shape, DType::F32);
  launch(t, "clear", {bytes_of(sums)}, clear_kernel, a_thread_each(shape.size()),
         Zeros{sums.floats(), static_cast<int>(shape.size())});
  return sums;
}

}  // namespace inkmend
