#pragma once
#include "kernels/core/pack.h"
#include "kernels/fusion/fusion.h"

namespace inkmend {

INK_FN Pack fuse_pack(const Pack& raw, const Pack& blank, const Pack& m) { return m * raw + (1.0F - m) * blank; }

struct FusePack {
  FusionFwd op;

  INK_FN void operator()(int pack) const {
    const Reach reach(pack, op.count);
    store(op.fused, reach, fuse_pack(load(op.raw, reach), load(op.blank, reach), load(op.mask, reach)));
  }
};

struct FusionGradientPack {
  FusionBwd op;

  INK_FN void operator()(int pack) const {
    const Reach reach(pack, op.count);
    store(op.draw, 0, reach, load(op.mask, reach) * load(op.dfused, reach));
  }
};

template <class Processor>
void run_each(Processor& processor, const FusionFwd& op) {
  for_each(processor, divide_up(op.count, kPack), FusePack{op});
}

template <class Processor>
void run_each(Processor& processor, const FusionBwd& op) {
  for_each(processor, divide_up(op.count, kPack), FusionGradientPack{op});
}

}  // namespace inkmend
