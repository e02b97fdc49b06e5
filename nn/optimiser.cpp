#include "nn/optimiser.h"

#include <algorithm>

#include "kernels/core/error.h"
#include "kernels/layout/layout.h"

namespace inkmend {
namespace {

template <class T>
T* as(const Buffer& buffer) {
  return reinterpret_cast<T*>(buffer.get());
}

}  // namespace

Optimiser::Optimiser(Model& model, const AdamWSettings& settings, const std::vector<float>& rates)
    : device_(model.device()),
      parameters_(model.parameters()),
      settings_(settings),
      rates_(device_.upload(rates)),
      records_(device_.allocate(rates.size() * sizeof(StepRecord))),
      state_(device_.upload(std::vector{StepState{}})) {}

const int64_t* Optimiser::step() const { return &as<StepState>(state_)->step; }

// Of one run of the weights, by the tape's loss.
AdamW Optimiser::update(Tape& t, Weight run, bool ends_step) const {
  const FlatBuffers flat = buffers();
  t.layer("optimiser");
  // Ranks on GPUs of different sizes must still round the norm alike, or clipping would part their weights.
  const int chunks = t.recorder().ranks() > 1 ? std::clamp(run.count / kMaxChannels, 1, 1024)
                                              : t.recorder().chunks(1, run.count, kMaxChannels, 8);
  const Tensor squares = t.floats(chunks);
  const AdamW op{.count = run.count,
                 .weights = flat.weights + run.offset,
                 .first_moments = as<float>(first_moments_) + run.offset,
                 .second_moments = as<float>(second_moments_) + run.offset,
                 .gradients = flat.gradients + run.offset,
                 .rounded_weights = flat.rounded_weights ? flat.rounded_weights + run.offset : nullptr,
                 .beta1 = settings_.beta1,
                 .beta2 = settings_.beta2,
                 .epsilon = settings_.epsilon,
                 .weight_decay = settings_.weight_decay,
                 .clip_norm = settings_.clip_norm,
                 .rates = as<float>(rates_),
                 .loss = t.required_loss(),
                 .records = as<float>(records_),
                 .state = as<StepState>(state_),
                 .squares = {squares.floats(), chunks},
                 .ends_step = ends_step};
  t.run(op);
  return op;
}

Optimiser::Reversible Optimiser::update_adversary(Tape& t) const {
  const FlatBuffers flat = buffers();
  const Weight run = parameters_.layout().adversary;
  if (run.count == 0) fail("the model updates an adversary, but has declared none with Scope::adversary_from");
  Recorder& recorder = t.recorder();
  t.layer("optimiser");
  if (recorder.ranks() > 1) recorder.sum_over_ranks(flat.gradients + run.offset, run.count);
  const Tensor before = t.floats(3, run.count);
  float* next = before.floats();
  for (const float* kept : {flat.weights, as<float>(first_moments_), as<float>(second_moments_)}) {
    t.run(Convert{DType::F32, DType::F32, kept + run.offset, std::exchange(next, next + run.count), run.count});
  }
  recorder.await_sums();
  return {update(t, run, false), before};
}

void Optimiser::end_step(Tape& t, const std::optional<Reversible>& adversary) const {
  update(t, {0, parameters_.size() - parameters_.layout().adversary.count}, true);
  if (adversary) t.run(UndoIfFailed{adversary->update, adversary->before.floats()});
}

StepState Optimiser::progress() const { return device_.download<StepState>(state_.get(), 1)[0]; }

std::vector<StepRecord> Optimiser::records(int64_t first, int64_t count) const {
  return device_.download<StepRecord>(as<StepRecord>(records_) + first, count);
}

void Optimiser::resume(const TrainState& state) {
  const StepState fresh{.step = state.step};
  device_.copy_in(state_.get(), &fresh, sizeof fresh);
  parameters_.write(first_moments_, state.first_moments);
  parameters_.write(second_moments_, state.second_moments);
}

}  // namespace inkmend
