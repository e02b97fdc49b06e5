// Whether a variant was still learning when its budget ran out.
#pragma once
#include "experiments/statistics/intervals.h"
#include "experiments/study/outcomes.h"

namespace inkmend {

inline constexpr double kQuickFall = 0.05;  // of an L1 loss, about 0.45 dB: as much as papers claim over each other

struct Convergence {
  // By what fraction the lowest validation loss so far fell in the second half of training. A shorter end would
  // flatter every run, since the last quarter of a cosine schedule holds a fortieth of its learning rates' sum.
  Sample fall{};
  bool by_training_loss = false;  // for want of two validations
  int stopped_early = 0;          // how many runs
  bool losses_are_gone = false;   // with a checkpoint, so nothing shows that it had levelled off

  bool is_still_improving() const { return losses_are_gone || (fall.mean > kQuickFall && stopped_early < fall.count); }
};

Convergence convergence_of(std::span<const RunOutcome* const> finished, const Config& config);

}  // namespace inkmend
