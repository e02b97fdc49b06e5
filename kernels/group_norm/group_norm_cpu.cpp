#include <vector>

#include "kernels/cpu/parallel.h"
#include "kernels/group_norm/group_norm_math.h"

namespace inkmend {
namespace {

using namespace group_norm;

// A task is one chunk of one image.
struct Task {
  int index, image, chunk;
  Range cells;
};

template <class Work>
void each_task(const GroupNormInput& in, const Work& work) {
  parallel_for(in.shape.n * in.chunks, [&](int i) {
    work(Task{i, i / in.chunks, i % in.chunks, cells_of(in, i % in.chunks)});
  });
}

template <class Make>
auto for_each_pack(const Shape& s, const Make& make) {
  std::vector<decltype(make(0))> made;
  made.reserve(s.c / kPack);
  for (int channel = 0; channel < s.c; channel += kPack) made.push_back(make(channel));
  return made;
}

template <bool kPool, class Visit>
INK_FN void walk(const Shape s, const Task task, const Visit& visit) {
  for (int index = task.cells.begin; index < task.cells.end; ++index) {
    const Cell<kPool> cell(s, task.image, index);
    for (int pack = 0; pack < s.c / kPack; ++pack) visit(cell, pack);
  }
}

// With a pool, dy is half of a concatenation, whose gaps throw the processor's own prefetching off.
template <class T, bool kPool, class Visit>
INK_FN void walk_gradients(const GroupNormBwd& op, const Task task, const Visit& visit) {
  constexpr int kPixelsAhead = 16;
  const int last = op.in.shape.pixels() - 1;
  walk<kPool>(op.in.shape, task, [&](const Cell<kPool>& cell, int pack) {
    if constexpr (kPool) {
      __builtin_prefetch(op.dy.at<T>(std::min(cell.pixel(pack % 4) + kPixelsAhead, last), pack / 4 * 4 * kPack));
    }
    visit(cell, pack);
  });
}

template <class T>
void find_moments(const GroupNormFwd op, const Task task) {
  struct Sums {
    Pack shift, linear{}, square{};
  };
  const Shape& s = op.in.shape;
  auto sums = for_each_pack(s, [&](int c) { return Sums{chunk_shift<T>(op.in, task.image, task.cells, c)}; });
  walk<false>(s, task, [&](const Cell<false>& cell, int pack) {
    Sums own = sums[pack];
    add_moments<T>(op.in, cell, pack * kPack, own.shift, own.linear, own.square);
    sums[pack] = own;
  });
  const auto of_channel = [&](int c) {
    const Sums& own = sums[c / kPack];
    const int i = c % kPack;
    return ShiftedSums{own.shift[i], pixels_in(s, task.cells), own.linear[i], own.square[i]}.moments();
  };
  for (int group = 0, size = s.c / kGroups; group < kGroups; ++group) {
    ShiftedSums merged{of_channel(group * size).mean};
    for (int c = group * size; c < (group + 1) * size; ++c) merged.add(of_channel(c));
    op.moments[task.index * kGroups + group] = merged.moments();
  }
}

template <class T, bool kPool>
void write_output(const GroupNormFwd op, const Task task) {
  const GroupScale* scales = op.in.scales + task.image * kGroups;
  const auto affine = for_each_pack(op.in.shape, [&](int c) { return Affine(op.in, scales, c); });
  walk<kPool>(op.in.shape, task,
              [&](const Cell<kPool>& cell, int pack) { normalise<T>(op, cell, pack * kPack, affine[pack]); });
}

template <class T, bool kPool>
void sum_gradients(const GroupNormBwd op, const Task task) {
  struct Sums {
    Affine affine;
    Pack with_x{}, plain{};
  };
  const Shape& s = op.in.shape;
  const GroupScale* scales = op.in.scales + task.image * kGroups;
  auto sums = for_each_pack(s, [&](int c) { return Sums{Affine(op.in, scales, c)}; });
  walk_gradients<T, kPool>(op, task, [&](const Cell<kPool>& cell, int pack) {
    Pack with_x{}, plain{};
    each_gradient<T>(op, cell, pack * kPack, sums[pack].affine, [&](int, const Pack& centred, const Pack& g) {
      with_x += g * centred;
      plain += g;
    });
    sums[pack].with_x += with_x;
    sums[pack].plain += plain;
  });
  float* daffine = op.daffine + task.index * 2 * s.c;
  float* group_sums = op.group_sums + task.index * 2 * kGroups;
  std::fill_n(group_sums, 2 * kGroups, 0.0F);
  for (int c = 0; c < s.c; ++c) {
    const int group = c / (s.c / kGroups);
    daffine[c] = sums[c / kPack].with_x[c % kPack] * scales[group].inverse_deviation;
    daffine[s.c + c] = sums[c / kPack].plain[c % kPack];
    for (int k = 0; k < 2; ++k) group_sums[2 * group + k] += op.in.affine[c] * daffine[k * s.c + c];
  }
}

template <class T, bool kPool>
void write_input_gradient(const GroupNormBwd op, const Task task) {
  Feedback feedback[kGroups];
  for (int group = 0; group < kGroups; ++group) {
    float with_x = 0, plain = 0;
    for (int chunk = 0; chunk < op.in.chunks; ++chunk) {
      const float* sums = op.group_sums + 2 * ((task.image * op.in.chunks + chunk) * kGroups + group);
      with_x += sums[0];
      plain += sums[1];
    }
    feedback[group] = Feedback::of(op.in.shape, op.in.scales[task.image * kGroups + group], with_x, plain);
  }
  const auto gradient =
      for_each_pack(op.in.shape, [&](int c) { return InputGradient(op.in, task.image, feedback, c); });
  walk_gradients<T, kPool>(
      op, task, [&](const Cell<kPool>& cell, int pack) { gradient[pack].template write<T>(op, cell, pack * kPack); });
}

}  // namespace

void run(Cpu&, const GroupNormFwd& op) {
  with_type(op.in.type, [&]<class T>(T) {
    each_task(op.in, [&](Task task) { find_moments<T>(op, task); });
    for (int i = 0; i < op.in.shape.n * kGroups; ++i) {
      const GroupMoments* parts = op.moments + i / kGroups * op.in.chunks * kGroups + i % kGroups;
      ShiftedSums merged{parts->mean};
      for (int chunk = 0; chunk < op.in.chunks; ++chunk) merged.add(parts[chunk * kGroups]);
      op.in.scales[i] = merged.scale();
    }
    each_task(op.in, [&](Task task) { (op.pooled ? write_output<T, true> : write_output<T, false>)(op, task); });
  });
}

void run(Cpu&, const GroupNormBwd& op) {
  with_type(op.in.type, [&]<class T>(T) {
    each_task(op.in, [&](Task task) { (op.dpooled ? sum_gradients<T, true> : sum_gradients<T, false>)(op, task); });
    each_task(op.in, [&](Task task) {
      (op.dpooled ? write_input_gradient<T, true> : write_input_gradient<T, false>)(op, task);
    });
  });
}

}  // namespace inkmend
