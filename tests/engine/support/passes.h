#pragma once
#include "nn/network.h"

namespace inkmend {

// Records a step's forward and backward passes, an adversary's too, without the updates.
inline void record_passes(Recorder& recorder, const FlatBuffers& buffers, const Network& network, int images,
                          int side) {
  Tape t(recorder, buffers);
  const auto image = [&](int channels) { return t.make({images * channels, side, side, 1}, DType::F32); };
  const Signature signature = network.signature();
  Batch batch{images, image(signature.input_channels), image(signature.output_channels), image(1), image(1)};
  batch.update_adversary = [&](const auto& add_loss) {
    Tape own(recorder, buffers);
    add_loss(own);
    own.backward();
  };
  network.add_loss(t, batch);
  t.backward();
}

}  // namespace inkmend
