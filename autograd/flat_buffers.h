// A model's weights and gradients, each as one buffer, so that the optimiser is one pass.
#pragma once
#include <cstdint>

#include "kernels/core/dtype.h"

namespace inkmend {

// A run of the flat buffers. All numbers are multiples of kPack.
struct Weight {
  int offset = 0, count = 0;
  int columns = 0;  // of a matrix, if its layer says: taps × inputs. Only checks read it

  bool is_matrix(int rows, int width) const {
    return count > 0 && count == int64_t{rows} * width && (columns == 0 || columns == width);
  }
};

struct FlatBuffers {
  float* weights = nullptr;
  Bf16* rounded_weights = nullptr;  // what convolutions and products read in bf16; null in float32
  float* gradients = nullptr;       // null unless training
};

}  // namespace inkmend
