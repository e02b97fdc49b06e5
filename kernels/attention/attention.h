// The channels × channels part of transposed attention (MDTA). Matrix products do all that touches the pixels, so q and
// k are never normalised and A·v is never stored. For each image and head, with d channels a head:
//     S[i, j] = (qᵢ·kⱼ) / (|qᵢ|·|kⱼ|)      A = softmax over j of temperature·S      B = gate·A
// B is laid on the block diagonal of a square.
#pragma once
#include "kernels/core/op.h"

namespace inkmend {

// What forward leaves for backward, all float32. Heads are padded to a pack wherever they are the last axis.
struct AttentionState {
  DType type;
  int images, channels, heads;
  const float* temperature;  // [heads]
  const float* gate;         // [images, heads], or null
  float* inverse_norms;      // [images, 2 × channels], of q and k
  float *cosines, *weights;  // S and A, [images, channels, d]

  constexpr int head_channels() const { return channels / heads; }
  int64_t square() const { return int64_t{images} * channels * channels; }
  // Of S, A, or the diagonal blocks of a float32 square.
  int64_t blocks_bytes() const { return 4 * square() / heads; }
  int64_t row_bytes() const { return int64_t{4} * images * channels; }
  int64_t heads_bytes() const { return int64_t{4} * images * pad_to_pack(heads); }
};

// S, A and B, from partial sums of the squares and products of q and k.
// Bytes: the heads' blocks of each split read; S, A and B written. None grow with the pixels.
struct AttentionFwd {
  static const char* name() { return "attention"; }
  AttentionState state;
  const float* squares;  // [images × chunks, 3 × channels]
  int chunks;
  const float* grams;  // q·kᵀ over each part of the pixels, [images × splits, channels, channels]
  int splits;
  void* blocks;  // B, [images, channels, channels]

  Cost cost() const {
    return {(splits + 2) * state.blocks_bytes() + 2 * (chunks + 1) * state.row_bytes() + 2 * state.heads_bytes() +
            state.square() * size_of(state.type)};
  }
};
void run(Cpu& cpu, const AttentionFwd& op);
void run(Cuda& gpu, const AttentionFwd& op);

// Gives the symmetric matrix for which [dq dk] = [q k]·mixing, from dB.
// Bytes: eight passes over the heads' blocks, and `mixing` written.
struct AttentionBwd {
  static const char* name() { return "attention_bwd"; }
  AttentionState state;
  float* dblocks;               // [images, channels, channels]; its diagonal blocks are overwritten with dS
  float* row_sums;              // [images, channels, 2], between the two launches
  void* mixing;                 // [images, 2 × channels, 2 × channels]
  float *dtemperature, *dgate;  // [images, heads]

  Cost cost() const {
    return {8 * state.blocks_bytes() + 6 * state.row_bytes() + 4 * state.heads_bytes() +
            4 * state.square() * size_of(state.type)};
  }
};
void run(Cpu& cpu, const AttentionBwd& op);
void run(Cuda& gpu, const AttentionBwd& op);

}  // namespace inkmend
