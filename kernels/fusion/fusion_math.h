#pragma once
#include "kernels/core/pack.h"
#include "kernels/fusion/fusion.h"

namespace inkmend {

struct FusePack {
  FusionFwd op;

  INK_FN void operator()(int pack) const {
    const Reach reach(pack, op.count);
    const Pack m = load(op.mask, reach);
    store(op.fused, reach, m * load(op.raw, reach) + (1.0F - m) * load(op.blank, reach));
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
