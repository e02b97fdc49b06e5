// The forward pass over batches of tiles of one size.
#pragma once
#include <memory>
#include <span>

#include "nn/model.h"

namespace inkmend {

struct TileBatch {
  int count, height, width;  // the sides are multiples of the model's side_multiple
};

class Predictor {
 public:
  // Plans the memory, and throws with what to change if it does not fit. Uses the model's weights as they are at each
  // call. Tiles do not influence each other.
  Predictor(Model& model, TileBatch batch);
  ~Predictor();

  // `degraded` is [count, input_planes, height, width] and `restored` [count, output_channels, height, width], with
  // 0 black and 1 white. The output is neither clamped nor fused with a form.
  void run(std::span<const float> degraded, std::span<float> restored);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace inkmend
