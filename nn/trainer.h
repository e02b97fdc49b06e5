// Training steps: sampling, forward, backward and AdamW as one program, which is one graph on a GPU. On a device
// with a group, each rank takes a share of the batch, and all get the same loss, gradient and weights.
#pragma once
#include <memory>
#include <optional>
#include <vector>

#include "nn/model.h"
#include "nn/page_pool.h"

namespace inkmend {

class Program;

struct AdamWSettings {
  double beta1 = 0.9, beta2 = 0.999, epsilon = 1e-8, weight_decay = 1e-4;
  double clip_norm = 0;  // of the global gradient; 0 turns clipping off
};

struct TrainSettings {
  uint64_t seed = 1;
  int batch = 8, patch = 256;
  std::vector<float> rates;  // the learning rate of each step, so also the number of steps
  AdamWSettings adamw{};
  // Whether backward computes activations again, which changes no bit. By default, only if they do not fit otherwise.
  std::optional<bool> recompute{};
  double ink_share = 0;             // of the patches, that are cut where there is ink
  int64_t bucket_bytes = 16 << 20;  // of gradients, that the ranks sum at once
  bool skip_first_stage = false;    // for timing, since the last stage does more
};

// From `peak` towards zero after the last step. Over the first `warmup` share of the steps, the rate rises to that
// curve.
std::vector<float> cosine_rates(double peak, int64_t steps, double warmup = 0);

struct StepRecord {
  float loss, gradient_norm;  // before the step's update, and before clipping
};

// All that the following steps depend on.
struct TrainState {
  int64_t step = 0;  // how many are done
  NamedTensors weights, first_moments, second_moments;
};

class Trainer {
 public:
  // Plans the step's memory, and throws with what to change if it does not fit. Keeps references to both arguments.
  Trainer(Model& model, const PagePool& pages, TrainSettings settings);
  ~Trainer();

  int64_t step() const;
  // Runs `steps` steps and waits for them; how a run is cut into calls does not change its bits. A loss or gradient
  // that is not finite throws, naming the step (counted from 1), and leaves the state of the step before it.
  std::vector<StepRecord> advance(int64_t steps);

  TrainState state() const;
  void resume(const TrainState& state);

  bool recomputes() const;
  const Program& program() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace inkmend
