// Cuts a batch of square patches from pages of bytes, as float32 planes in [0, 1]. Where a patch lies depends only on
// the seed, the step and its index in the batch of all ranks.
#pragma once
#include "kernels/core/op.h"
#include "kernels/layout/layout.h"

namespace inkmend {

constexpr int kPageRoles = 4;  // degraded, clean, blank and mask, all cut at the same place
// Pixels are fetched as aligned words, so this many readable bytes follow the last page.
constexpr int kPagePadding = 16;

// Each role's channels are consecutive planes of height × width bytes.
struct PageEntry {
  int64_t offsets[kPageRoles];
  int height, width;
  int first_spot = 0, spots = 0;
};

// A pixel of ink.
struct Spot {
  int y, x;
};

// patches[role][patch, channel, y, x] = page[role][channel, top + y, left + x] / 255.
// Bytes: 1 read and 4 written a value.
struct SamplePatches {
  static const char* name() { return "sample"; }
  const uint8_t* pixels;
  const PageEntry* pages;
  int page_count;
  bool pages_in_turn;  // rather than at random
  uint64_t seed;
  const int64_t* step;
  int batch, side;
  Planes patches[kPageRoles];
  int rank = 0, ranks = 1;  // each cuts `batch` consecutive patches
  const Spot* spots = nullptr;
  float ink_share = 0;  // the chance that a patch is cut around one of its page's spots

  constexpr int planes_a_patch() const {
    return patches[0].channels + patches[1].channels + patches[2].channels + patches[3].channels;
  }
  Cost cost() const { return {int64_t{5} * batch * planes_a_patch() * side * side}; }
};
void run(Cpu& cpu, const SamplePatches& op);
void run(Cuda& gpu, const SamplePatches& op);

}  // namespace inkmend
