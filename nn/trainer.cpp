#include "nn/trainer.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/collective/group.h"
#include "kernels/core/error.h"
#include "kernels/core/program.h"
#include "nn/optimiser.h"
#include "nn/sampler.h"

namespace inkmend {

std::vector<float> cosine_rates(double peak, int64_t steps, double warmup) {
  std::vector<float> rates(steps);
  for (int64_t step = 0; step < steps; ++step) {
    const double progress = static_cast<double>(step) / static_cast<double>(steps);
    const double rise =
        std::min(1.0, static_cast<double>(step + 1) / std::max(1.0, warmup * static_cast<double>(steps)));
    rates[step] = static_cast<float>(rise * peak * (1 + std::cos(std::numbers::pi * progress)) / 2);
  }
  return rates;
}

struct Trainer::Parts {
  Model& model;
  const PagePool& pages;
  TrainSettings settings;
  Sampler sampler{pages, settings.batch, settings.patch, settings.seed, false, settings.ink_share};
  Device& device = model.device();
  Optimiser optimiser{model, settings.adamw, settings.rates};
  int64_t step = 0;
  int64_t first_stage_steps =
      settings.skip_first_stage ? 0 : model.network().first_stage_steps(std::ssize(settings.rates));
  bool recompute = false, program_is_first_stage = false;
  std::optional<Program> program{};

  Program::Build step_of(bool first_stage) const {
    return [this, first_stage, buckets = buckets_of(first_stage)](Recorder& recorder) {
      record_step(recorder, first_stage, buckets);
    };
  }

  // Only a rehearsal shows which weights get a gradient in this stage, and when.
  std::vector<Bucket> buckets_of(bool first_stage) const {
    if (device.group().size() == 1) return {};
    Recorder rehearsal(device);
    return plan_buckets(record_step(rehearsal, first_stage, {}), settings.bucket_bytes);
  }

  // NCCL takes its buffers at first use, which must come before the free memory is counted.
  void connect() const {
    if (device.group().size() == 1) return;
    const Lockstep watched(device.group());
    const Program sum(device,
                      [&](Recorder& r) { r.sum_over_ranks(optimiser.buffers().gradients, model.parameters().size()); });
    sum.run();
    device.synchronize();
  }

  // Ranks on one machine's CPUs draw on the same memory.
  int64_t sharing_memory() const { return device.kind() == DeviceKind::Cpu ? device.group().place().local_ranks : 1; }

  // The stages are different programs, and only one holds its memory at a time.
  const Program& program_for(bool first_stage, int64_t reserve = 0) {
    if (!program || program_is_first_stage != first_stage) {
      device.synchronize();
      program.reset();
      program_is_first_stage = first_stage;
      program.emplace(device, step_of(first_stage), Sampler::kRemedy, Allocation::Arena, reserve);
    }
    return *program;
  }

  // Returns the weights in the order of their gradients.
  std::vector<Weight> record_step(Recorder& recorder, bool first_stage, std::span<const Bucket> buckets) const {
    Tape t(recorder, optimiser.buffers(), recompute);
    t.layer("input");
    Batch batch = sampler(t, optimiser.step());
    batch.first_stage = first_stage;
    std::optional<Optimiser::Reversible> adversary;
    batch.update_adversary = [&](const auto& add_loss) {
      Tape own(recorder, optimiser.buffers(), recompute);
      add_loss(own);
      own.backward();
      adversary = optimiser.update_adversary(own);
    };
    model.network().add_loss(t, batch);
    t.backward(buckets);
    optimiser.end_step(t, adversary);
    return t.written();
  }
};

Trainer::Trainer(Model& model, const PagePool& pages, TrainSettings settings)
    : parts_(new Parts{model, pages, std::move(settings)}) {
  Parts& p = *parts_;
  p.sampler.check(model.signature());
  p.connect();
  const auto bytes = [&] { return Program::measure(p.device, p.step_of(false)); };
  // Validation needs room too, and about an eighth as much.
  const auto fits = [&] { return Program::fits(p.device, p.sharing_memory() * bytes() / 8 * 9); };
  p.recompute = p.settings.recompute ? *p.settings.recompute : !fits();
  const int64_t for_neighbours = p.sharing_memory() > 1 ? (p.sharing_memory() - 1) * bytes() : 0;
  // The larger stage, so that a run that cannot end does not start. Later ones find the reserve drawn on.
  p.program_for(false, kLibraryReserve + for_neighbours);
}

Trainer::~Trainer() = default;

int64_t Trainer::step() const { return parts_->step; }
bool Trainer::recomputes() const { return parts_->recompute; }
const Program& Trainer::program() const { return *parts_->program; }

std::vector<StepRecord> Trainer::advance(int64_t steps) {
  Parts& p = *parts_;
  const int64_t first = p.step;
  if (steps < 0 || first + steps > std::ssize(p.settings.rates)) fail("step {} is outside the run", first + steps);
  for (int64_t i = 0; i < steps; ++i) p.program_for(first + i < p.first_stage_steps).run();
  const StepState state = p.optimiser.progress();
  p.step = state.step;
  if (state.failed != 0) {
    const StepRecord bad = p.optimiser.records(p.step, 1)[0];
    fail("the {} is not finite at step {}; try a lower train.lr, or set train.clip_norm",
         std::isfinite(bad.loss) ? "gradient" : "loss", p.step + 1);
  }
  return p.optimiser.records(first, steps);
}

TrainState Trainer::state() const {
  const Parts& p = *parts_;
  return {p.step, p.model.weights(), p.optimiser.first_moments(), p.optimiser.second_moments()};
}

void Trainer::resume(const TrainState& state) {
  Parts& p = *parts_;
  if (state.step < 0 || state.step > std::ssize(p.settings.rates)) fail("step {} is outside the run", state.step);
  p.model.set_weights(state.weights);
  p.optimiser.resume(state);
  p.step = state.step;
}

}  // namespace inkmend
