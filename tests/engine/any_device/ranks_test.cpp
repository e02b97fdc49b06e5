#include <numeric>

#include "bench/compare.h"
#include "kernels/core/program.h"
#include "nn/sampler.h"
#include "nn/validator.h"
#include "tests/engine/support/pages.h"
#include "tests/engine/support/test_ranks.h"

namespace inkmend {
namespace {

constexpr int kBatch = 6, kPatch = 16;
constexpr uint64_t kSeed = 44;  // whose first batch has the full forms in its first half

// One form in three is all field, and the others have a speck of it or none.
std::vector<Example> unequal_forms(TestPages& pixels) {
  std::vector<Example> forms = pixels.forms(3, 20, 23);
  forms[0].mask = pixels.page(20, 23, 1, [](int, int, int) { return 255; });
  forms[1].mask = pixels.page(20, 23, 1, [](int y, int x, int) { return y == 10 && x / 4 == 2 ? 255 : 0; });
  forms[2].mask = pixels.page(20, 23, 1, [](int y, int, int) { return y % 9 == 0 ? 127 : 0; });
  return forms;
}

Floats joined(const NamedTensors& tensors) {
  Floats all;
  for (const auto& named : tensors) all.insert(all.end(), named.second.values.begin(), named.second.values.end());
  return all;
}

std::string bytes_of(const Floats& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)};
}

struct Pages {
  TestPages pixels;
  Device device;
  PagePool pool{device, unequal_forms(pixels)};

  explicit Pages(const std::shared_ptr<Group>& group) : device(kind_under_test(), DType::F32, group) {}

  Floats cut(Tensor Batch::*role, int64_t step, bool in_turn = false, int batch = kBatch) {
    const Buffer counter = device.upload(std::vector{step});
    const void* patches = nullptr;
    const auto record = [&](Recorder& recorder) {
      Tape t(recorder, {});
      const Sampler sampler{pool, batch, kPatch, kSeed, in_turn};
      patches = (sampler(t, reinterpret_cast<int64_t*>(counter.get())).*role).data;
    };
    const Program program(device, record, "", Allocation::Separate);
    program.run();
    return device.download<float>(patches, batch / device.group().size() * kPatch * kPatch);
  }
};

// With no momentum, the first moments are the last step's clipped gradient. The large epsilon keeps Adam from making
// a whole step out of a gradient that is only rounding.
struct Training : Pages {
  Model model;
  Trainer trainer;

  Training(const std::shared_ptr<Group>& group, const ModelSpec& spec, const Floats& rates, bool recompute = false)
      : Pages(group),
        model(device, spec, 5),
        trainer(model, pool,
                {.seed = kSeed,
                 .batch = kBatch,
                 .patch = kPatch,
                 .rates = rates,
                 .adamw = {.beta1 = 0, .epsilon = 1e-4, .clip_norm = 0.05},
                 .recompute = recompute,
                 .bucket_bytes = model.parameter_count()}) {}
};

void check_against_one_rank(const std::shared_ptr<Group>& group, const ModelSpec& spec, int steps) {
  const Floats rates(steps, 1e-3F);
  Training shared(group, spec, rates, group->rank() == 1);  // a rank that is short of memory keeps in step
  const std::vector<StepRecord> records = shared.trainer.advance(steps);
  const TrainState state = shared.trainer.state();
  const double validation = Validator(shared.model, shared.pool, kBatch, kPatch, 2, 9).loss();
  const std::string weights = bytes_of(joined(state.weights));
  CHECK((group->broadcast(weights) == weights));
  if (!group->leads()) return;

  Training alone(nullptr, spec, rates);
  const std::vector<StepRecord> expected = alone.trainer.advance(steps);
  for (int step = 0; step < steps; ++step) {
    CHECK(relative_error({records[step].loss}, {expected[step].loss}) <= 2e-6);
    CHECK(relative_error({records[step].gradient_norm}, {expected[step].gradient_norm}) <= 2e-5);
    CHECK(expected[step].gradient_norm > 0.05);
  }
  CHECK(relative_error(joined(state.first_moments), joined(alone.trainer.state().first_moments)) <= 2e-5);
  CHECK(largest_error(joined(state.weights), joined(alone.model.weights())) <= 2e-6);
  CHECK(std::abs(validation / Validator(alone.model, alone.pool, kBatch, kPatch, 2, 9).loss() - 1) <= 2e-6);
}

}  // namespace

RANKS_TEST("ranks draw different patches that together are those of one rank") {
  on_ranks({2, 3}, [](const std::shared_ptr<Group>& group) {
    const int batch = 4 * group->size();
    Pages shared(group);
    std::optional<Pages> alone;  // on the first GPU, which may admit only one process
    if (group->leads()) alone.emplace(nullptr);
    for (const bool in_turn : {false, true}) {
      for (const int step : {0, 1}) {
        const std::vector<std::string> all =
            group->gather(bytes_of(shared.cut(&Batch::degraded, step, in_turn, batch)));
        if (!group->leads()) continue;
        const std::string together = std::accumulate(all.begin(), all.end(), std::string());
        CHECK((all[0] != all[1]));
        CHECK((together == bytes_of(alone->cut(&Batch::degraded, step, in_turn, batch))));
        CHECK((together != bytes_of(alone->cut(&Batch::degraded, step + 1, in_turn, batch))));
      }
    }
  });
}

// Four steps: one direct, and three graphs in which each lane in turn runs ahead under the emulator.
RANKS_TEST("ranks with very unequal masks train the hybrid as one rank does") {
  on_ranks({2, 3}, [](const std::shared_ptr<Group>& group) {
    const Floats mask = Pages(group).cut(&Batch::mask, 0);
    const int64_t in_fields = std::count(mask.begin(), mask.end(), 1.0F);
    int64_t extremes[] = {in_fields, -in_fields};
    group->largest(extremes);
    CHECK(extremes[0] > 20 * -extremes[1]);
    check_against_one_rank(group, tiny_unet(), 4);
  });
}

RANKS_TEST("ranks train DocRestormer as one rank does across its change of stage") {
  const auto check = [](const std::shared_ptr<Group>& group) { check_against_one_rank(group, tiny_docrestormer(), 5); };
  // The emulator is slow, and has had three ranks above.
  on_ranks(kind_under_test() == DeviceKind::Cpu ? std::vector{2, 3} : std::vector{2}, check);
}

RANKS_TEST("ranks train both of DE-GAN's networks as one rank does") {
  on_ranks({2}, [](const std::shared_ptr<Group>& group) { check_against_one_rank(group, tiny_degan(), 4); });
}

RANKS_TEST("ranks train NAFNet as one rank does") {
  on_ranks({2}, [](const std::shared_ptr<Group>& group) { check_against_one_rank(group, tiny_nafnet(), 4); });
}

RANKS_TEST("ranks sum gradients while backward runs and exchange the loss once") {
  on_ranks({2}, [](const std::shared_ptr<Group>& group) {
    const Training run(group, tiny_unet(), {1e-3F});
    int before_backward = 0, during_backward = 0, pending = 0;
    bool in_backward = false;
    for (const Launch& launch : run.trainer.program().launches()) {
      if (launch.lane == Lane::Link) {
        ++(in_backward ? pending : before_backward);
      } else if (launch.label.backward) {
        in_backward = true;
        during_backward += std::exchange(pending, 0);
      }
    }
    CHECK(before_backward == 1);
    CHECK(during_backward >= 2);
    CHECK(pending <= 1);
  });
}

RANKS_TEST("ranks all stop at the step whose loss is not finite") {
  on_ranks({2}, [](const std::shared_ptr<Group>& group) {
    Training run(group, tiny_unet(), Floats(4, 1e-3F));
    run.trainer.advance(1);
    if (group->rank() == 1) {  // as a fault of its memory would
      const float broken = NAN;
      run.device.copy_in(run.model.parameters().buffers().weights, &broken, sizeof broken);
    }
    CHECK_THROWS_WITH(run.trainer.advance(3), doctest::Contains("not finite at step 2"));
  });
}

}  // namespace inkmend
