#include "nn/predictor.h"

#include "autograd/demands.h"
#include "kernels/core/error.h"
#include "kernels/core/program.h"
#include "nn/network.h"

namespace inkmend {

struct Predictor::Parts {
  Device& device;
  Tensor degraded{}, restored{};  // views of the program's memory
  std::optional<Program> program{};
};

Predictor::Predictor(Model& model, TileBatch batch) : parts_(new Parts{model.device()}) {
  const Signature signature = model.signature();
  if (batch.count < 1 || batch.height < 1 || batch.width < 1) {
    fail("{} tiles of {}x{} hold no pixel", batch.count, batch.width, batch.height);
  }
  if (batch.height % signature.side_multiple != 0 || batch.width % signature.side_multiple != 0) {
    fail("a tile of {}x{} is no multiple of {}", batch.width, batch.height, signature.side_multiple);
  }
  const auto record = [&](Recorder& recorder) {
    Tape t(recorder, model.parameters().buffers());
    const Tensor degraded = t.make({batch.count * signature.input_planes(), batch.height, batch.width, 1}, DType::F32);
    const Tensor restored = model.network().restore(t, {.images = batch.count, .degraded = degraded}).value;
    t.layer("");
    Demands(t, "restore")
        .image("its result", restored, {batch.count * signature.output_channels, batch.height, batch.width, 1});
    parts_->degraded = Tensor::over(degraded.data, degraded.shape);
    parts_->restored = Tensor::over(restored.data, restored.shape);
  };
  parts_->program.emplace(model.device(), record, "use a smaller --tile");
}

Predictor::~Predictor() = default;

void Predictor::run(std::span<const float> degraded, std::span<float> restored) {
  Parts& p = *parts_;
  if (std::ssize(degraded) != p.degraded.shape.size() || std::ssize(restored) != p.restored.shape.size()) {
    fail("the tiles are not of the size that the predictor was made for");
  }
  p.device.copy_in(p.degraded.data, degraded.data(), degraded.size_bytes());
  p.program->run();
  p.device.copy_out(restored.data(), p.restored.data, restored.size_bytes());
}

}  // namespace inkmend
