// How a mask image weighs a loss.
#pragma once

namespace inkmend {

// A form's master mask, scaled to [0, 1], is 0 on background, 127/255 on printed structure and 1 in the fields.
enum class MaskRule { AsWeights, OffStructure, InFields };

// One plane an image, which serves all its channels. Without data, every pixel weighs 1.
struct Mask {
  const float* data = nullptr;
  MaskRule rule = MaskRule::AsWeights;
  int channels = 1;
};

}  // namespace inkmend
