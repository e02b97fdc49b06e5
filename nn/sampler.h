#pragma once
#include "nn/network.h"
#include "nn/page_pool.h"

namespace inkmend {

// Throws unless the ranks can take equal shares of the batch.
void require_equal_shares(int batch, int ranks);

struct Sampler {
  static constexpr const char* kRemedy = "lower train.batch or train.patch";  // if the memory is not there

  const PagePool& pages;
  int batch;  // of all ranks together
  int patch;
  uint64_t seed;
  bool pages_in_turn = false;
  double ink_share = 0;

  // Throws unless the patches suit a network of this signature.
  void check(const Signature& signature) const;
  // This rank's share of the batch for the step that `step` points at, on the device, when the program runs.
  Batch operator()(Tape& t, const int64_t* step) const;
};

}  // namespace inkmend
