#include "nn/trainer.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/adamw/adamw.h"
#include "kernels/collective/group.h"
#include "kernels/core/error.h"
#include "kernels/core/program.h"
#include "kernels/layout/layout.h"
#include "nn/sampler.h"

namespace inkmend {
namespace {

constexpr const char* kRemedy = "lower train.batch or train.patch";

template <class T>
T* as(const Buffer& buffer) {
  return reinterpret_cast<T*>(buffer.get());
}

}  // namespace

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
  Parameters& parameters = model.parameters();
  Buffer gradients = parameters.zeros(), first_moments = parameters.zeros(), second_moments = parameters.zeros();
  Buffer rates = device.upload(settings.rates), records = device.allocate(settings.rates.size() * sizeof(StepRecord));
  Buffer state = device.upload(std::vector{StepState{}});
  int64_t step = 0;
  int64_t first_stage_steps = model.network().first_stage_steps(std::ssize(settings.rates));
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
    const Program sum(device, [&](Recorder& r) { r.sum_over_ranks(as<float>(gradients), parameters.size()); });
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
      program.emplace(device, step_of(program_is_first_stage = first_stage), kRemedy, Allocation::Arena, reserve);
    }
    return *program;
  }

  // Returns the weights in the order of their gradients.
  std::vector<Weight> record_step(Recorder& recorder, bool first_stage, std::span<const Bucket> buckets) const {
    Tape t(recorder, parameters.buffers(gradients), recompute);
    t.layer("input");
    Batch batch = sampler(t, &as<StepState>(state)->step);
    batch.first_stage = first_stage;
    std::optional<Reversible> adversary;
    batch.update_adversary = [&](const auto& add_loss) { adversary = update_adversary(recorder, add_loss); };
    model.network().add_loss(t, batch);
    t.backward(buckets);
    update(t, {0, parameters.size() - parameters.layout().adversary.count}, true);
    if (adversary) t.run(UndoIfFailed{adversary->update, adversary->before.floats()});
    return t.written();
  }

  struct Reversible {
    AdamW update;
    Tensor before;
  };

  Reversible update_adversary(Recorder& recorder, const std::function<void(Tape&)>& add_loss) const {
    const FlatBuffers buffers = parameters.buffers(gradients);
    const Weight run = parameters.layout().adversary;
    Tape t(recorder, buffers, recompute);
    add_loss(t);
    t.backward();
    t.layer("optimiser");
    if (recorder.ranks() > 1) recorder.sum_over_ranks(buffers.gradients + run.offset, run.count);
    const Tensor before = t.floats(3, run.count);
    float* next = before.floats();
    for (const float* kept : {buffers.weights, as<float>(first_moments), as<float>(second_moments)}) {
      t.run(Convert{DType::F32, DType::F32, kept + run.offset, std::exchange(next, next + run.count), run.count});
    }
    recorder.await_sums();
    return {update(t, run, false), before};
  }

  // Of one run of the weights, by the tape's loss.
  AdamW update(Tape& t, Weight run, bool ends_step) const {
    const FlatBuffers buffers = parameters.buffers(gradients);
    t.layer("optimiser");
    // Ranks on GPUs of different sizes must still round the norm alike, or clipping would part their weights.
    const int chunks = t.recorder().ranks() > 1 ? std::clamp(run.count / kMaxChannels, 1, 1024)
                                                : t.recorder().chunks(1, run.count, kMaxChannels, 8);
    const Tensor squares = t.floats(chunks);
    const AdamWSettings& adamw = settings.adamw;
    const AdamW op{.count = run.count,
                   .weights = buffers.weights + run.offset,
                   .first_moments = as<float>(first_moments) + run.offset,
                   .second_moments = as<float>(second_moments) + run.offset,
                   .gradients = buffers.gradients + run.offset,
                   .rounded_weights = buffers.rounded_weights ? buffers.rounded_weights + run.offset : nullptr,
                   .beta1 = adamw.beta1,
                   .beta2 = adamw.beta2,
                   .epsilon = adamw.epsilon,
                   .weight_decay = adamw.weight_decay,
                   .clip_norm = adamw.clip_norm,
                   .rates = as<float>(rates),
                   .loss = t.loss().floats(),
                   .records = as<float>(records),
                   .state = as<StepState>(state),
                   .squares = {squares.floats(), chunks},
                   .ends_step = ends_step};
    t.run(op);
    return op;
  }

  void set_step(int64_t done) {
    if (done < 0 || done > std::ssize(settings.rates)) fail("step {} is outside the run", done);
    const StepState fresh{.step = step = done};
    device.copy_in(state.get(), &fresh, sizeof fresh);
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
  const StepState state = p.device.download<StepState>(p.state.get(), 1)[0];
  p.step = state.step;
  if (state.failed != 0) {
    const StepRecord bad = p.device.download<StepRecord>(as<StepRecord>(p.records) + p.step, 1)[0];
    fail("the {} is not finite at step {}; try a lower train.lr, or set train.clip_norm",
         std::isfinite(bad.loss) ? "gradient" : "loss", p.step + 1);
  }
  return p.device.download<StepRecord>(as<StepRecord>(p.records) + first, steps);
}

TrainState Trainer::state() const {
  const Parts& p = *parts_;
  return {p.step, p.model.weights(), p.parameters.read(p.first_moments), p.parameters.read(p.second_moments)};
}

void Trainer::resume(const TrainState& state) {
  Parts& p = *parts_;
  p.set_step(state.step);
  p.model.set_weights(state.weights);
  p.parameters.write(p.first_moments, state.first_moments);
  p.parameters.write(p.second_moments, state.second_moments);
}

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
  const Sampler sampler{pages, batch, patch, seed, true, ink_share};
  sampler.check(model.signature());
  const auto record = [&](Recorder& recorder) {
    Tape t(recorder, model.parameters().buffers());
    model.network().add_loss(t, sampler(t, as<int64_t>(parts_->step)));
    parts_->loss = t.loss().floats();
  };
  parts_->program.emplace(model.device(), record, kRemedy);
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
