#pragma once
#include "nn/network.h"
#include "nn/page_pool.h"

namespace inkmend {

struct Sampler {
  const PagePool& pages;
  int batch, patch;
  uint64_t seed;
  bool pages_in_turn = false;

  // Throws unless the patches suit a network of this signature.
  void check(const Signature& signature) const;
  // The batch for the step that `step` points at, on the device, when the program runs.
  Batch operator()(Tape& t, const int64_t* step) const;
};

}  // namespace inkmend
