// How CPU kernels spread over the cores.
#pragma once
#include <vector>

#include "kernels/core/pack.h"

namespace inkmend {

// For a few large tasks.
template <class Task>
void parallel_for(int count, const Task& task) {
#pragma omp parallel for schedule(static) if (count > 1)
  for (int i = 0; i < count; ++i) task(i);
}

// For many small items. Waking the threads costs as much as a few thousand of them.
template <class Body>
void for_each(Cpu&, int count, const Body body) {
#pragma omp parallel for schedule(static) firstprivate(body) if (count > 4096)
  for (int i = 0; i < count; ++i) body(i);
}

inline void store_all(float* to, const std::vector<Pack>& packs) {
  for (size_t i = 0; i < packs.size(); ++i) store(to + i * kPack, packs[i]);
}

// What a group of lanes is on a GPU.
struct Alone {
  static constexpr int lane = 0, size = 1;

  static float sum(float value) { return value; }
  static float largest(float value) { return value; }
};

template <class Body>
void for_each_team(Cpu&, int count, const Body& body) {
#pragma omp parallel for schedule(static) if (count > 64)
  for (int i = 0; i < count; ++i) body(i, Alone{});
}

}  // namespace inkmend
