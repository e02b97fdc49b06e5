#include "nn/validator.h"

#include "kernels/core/error.h"
#include "kernels/core/program.h"
#include "nn/sampler.h"

namespace inkmend {

struct Validator::Parts {
  Device& device;
  int batches;
  Buffer step = device.allocate(sizeof(int64_t));
  const float* loss = nullptr;
  std::optional<Program> program{};
};

Validator::Validator(Model& model, const PagePool& pages, int batch, int patch, int batches, uint64_t seed,
                     double ink_share)
    : parts_(new Parts{model.device(), batches}) {
  if (batches < 1) fail("validation needs a batch at least");
  const Sampler sampler{pages, batch, patch, seed, true, ink_share};
  sampler.check(model.signature());
  const auto record = [&](Recorder& recorder) {
    Tape t(recorder, model.parameters().buffers());
    model.network().add_loss(t, sampler(t, reinterpret_cast<const int64_t*>(parts_->step.get())));
    parts_->loss = t.required_loss();
  };
  parts_->program.emplace(model.device(), record, Sampler::kRemedy);
}

Validator::~Validator() = default;

double Validator::loss() {
  double sum = 0;
  for (int64_t step = 0; step < parts_->batches; ++step) {
    parts_->device.copy_in(parts_->step.get(), &step, sizeof step);
    parts_->program->run();
    sum += parts_->device.download<float>(parts_->loss, 1)[0];
  }
  return sum / parts_->batches;
}

}  // namespace inkmend
