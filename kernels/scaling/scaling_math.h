#pragma once
#include "kernels/core/pack.h"
#include "kernels/scaling/scaling.h"

namespace inkmend {
namespace scaling {

template <class T>
struct ScalePack {
  ScaleChannels op;

  INK_FN void operator()(int pack) const {
    const int i = pack * kPack, c = op.shape.c, own = (op.per_image ? i / (op.shape.area() * c) * c : 0) + i % c;
    Pack y = load(static_cast<const T*>(op.x) + i);
    if (op.scale) y *= load(static_cast<const T*>(op.scale) + own);
    if (op.shift) y += op.shift_factor * load(static_cast<const T*>(op.shift) + own);
    store(static_cast<T*>(op.y) + i, y);
  }
};

template <class T>
struct GatePack {
  SimpleGate op;

  INK_FN void operator()(int pack) const {
    const int i = pack * kPack, c = op.shape.c, first = i + i / c * c;
    const Pack a = load(static_cast<const T*>(op.x) + first), b = load(static_cast<const T*>(op.x) + first + c);
    T* result = static_cast<T*>(op.result);
    if (!op.dy) return store(result + i, a * b);
    const Pack dy = load(static_cast<const T*>(op.dy) + i);
    store(result + first, dy * b);
    store(result + first + c, dy * a);
  }
};

template <class T>
struct FoldPack {
  FoldScale op;

  INK_FN void operator()(int pack) const {
    const ScaledMap& map = op.map;
    const int i = pack * kPack, output = i - map.outputs * map.inputs;
    if (output < 0) return store(static_cast<T*>(op.matrix) + i, map.scale[i / map.inputs] * load(map.matrix + i));
    store(static_cast<T*>(op.bias) + output, load(map.scale + output) * load(map.bias + output));
  }
};

struct UnfoldRow {
  FoldScaleBwd op;

  template <class Team>
  INK_FN void operator()(int row, const Team& team) const {
    const ScaledMap& map = op.map;
    const float scale = map.scale[row];
    Pack products{};
    for (int i = row * map.inputs + team.lane * kPack; i < (row + 1) * map.inputs; i += team.size * kPack) {
      const Pack gradient = load(op.dmatrix + i);
      products += gradient * load(map.matrix + i);
      store(op.dmatrix + i, scale * gradient);
    }
    const float sum = team.sum(total(products));
    if (team.lane != 0) return;
    op.dscale[row] = sum + op.dbias[row] * map.bias[row];
    op.dbias[row] *= scale;
  }
};

}  // namespace scaling

template <class Processor>
void run_each(Processor& processor, const ScaleChannels& op) {
  with_type(op.type, [&]<class T>(T) { for_each(processor, op.shape.packs(), scaling::ScalePack<T>{op}); });
}

template <class Processor>
void run_each(Processor& processor, const SimpleGate& op) {
  with_type(op.type, [&]<class T>(T) { for_each(processor, op.shape.packs(), scaling::GatePack<T>{op}); });
}

template <class Processor>
void run_each(Processor& processor, const FoldScale& op) {
  with_type(op.type, [&]<class T>(T) { for_each(processor, op.map.values() / kPack, scaling::FoldPack<T>{op}); });
}

template <class Processor>
void run_each(Processor& processor, const FoldScaleBwd& op) {
  for_each_team(processor, op.map.outputs, scaling::UnfoldRow{op});
}

}  // namespace inkmend
