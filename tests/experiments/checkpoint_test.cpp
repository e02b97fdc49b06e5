#include "experiments/training/checkpoint.h"

#include <hdf5.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>

#include "data/files/atomic_file.h"
#include "experiments/datasets/dataset.h"
#include "experiments/training/pooling.h"
#include "experiments/training/tensorboard.h"
#include "tests/experiments/support.h"

namespace inkmend {
namespace {

Checkpoint small_checkpoint() {
  const NamedTensors tensors{{"a.weight", {{2, 3}, {1, 2, 3, 4, 5, 6}}}, {"b", {{1000}, std::vector(1000, 0.3F)}}};
  return {.run_id = "abc",
          .computed_on = "cpu",
          .seconds = 1.5,
          .state = {2, tensors, tensors, tensors},
          .best_weights = {{"b", {{1}, {7}}}},
          .history = {{0.5F, 0.25F}, {1, 2}, {10, 11}, {0.1}}};
}

TEST_CASE("checkpoint: 10 steps, a checkpoint and 10 more equal 20 steps, with the rate halved at step 15") {
  Config config =
      parse_config("model: {width: 8, depth: 1}\ndata: {kind: drawn, count: 5}\ntrain: {batch: 2, patch: 16}", "");
  config.trainer.rates.assign(20, 1e-2F);
  std::fill(config.trainer.rates.begin() + 15, config.trainer.rates.end(), 5e-3F);
  const ScratchFolder folder;
  Device device;
  Model model(device, config.model, 1), other_model(device, config.model, 2);
  PairSet drawn = load_dataset(config);
  const PagePool pages = move_to_pool(model, drawn.train);

  Trainer unbroken(model, pages, config.trainer), resumed(other_model, pages, config.trainer);
  unbroken.advance(10);
  write_checkpoint(folder / "c.h5", {.state = unbroken.state()});
  resumed.resume(read_checkpoint(folder / "c.h5").state);
  const std::vector<StepRecord> expected = unbroken.advance(10), got = resumed.advance(10);
  for (size_t i = 0; i < expected.size(); ++i) CHECK(got[i].loss == expected[i].loss);
  CHECK(resumed.state().weights == unbroken.state().weights);
  CHECK(resumed.state().first_moments == unbroken.state().first_moments);
  CHECK(resumed.state().second_moments == unbroken.state().second_moments);
}

TEST_CASE("checkpoint: all of it comes back") {
  const ScratchFolder folder;
  const Checkpoint written = small_checkpoint();
  write_checkpoint(folder / "c.h5", written);
  const Checkpoint read = read_checkpoint(folder / "c.h5");
  CHECK(read.run_id == "abc");
  CHECK(read.computed_on == "cpu");
  CHECK(read.seconds == 1.5);
  CHECK(read.state.weights == written.state.weights);
  CHECK(read.best_weights == written.best_weights);
  CHECK(read.history.loss == written.history.loss);
  CHECK(read.history.val_loss == written.history.val_loss);
}

TEST_CASE("checkpoint: a cut, damaged, foreign or newer file is refused by name") {
  const ScratchFolder folder;
  const fs::path file = folder / "checkpoint.h5";
  const auto complaint = [&] { return error_of([&] { read_checkpoint(file); }); };
  write_checkpoint(file, small_checkpoint());
  const std::string whole = content_of(file);
  for (const size_t length : {size_t{0}, size_t{100}, whole.size() / 2, whole.size() - 1}) {
    write_file(file, whole.substr(0, length));
    check_mentions(complaint(), {file, "cut short"});
  }

  const float weight = 0.3F;
  std::string flipped = whole;
  flipped[whole.find(std::string(reinterpret_cast<const char*>(&weight), sizeof weight)) + 400] ^= 1;
  write_file(file, flipped);
  check_mentions(complaint(), {file, "damaged"});

  write_file(file, whole);
  const hid_t stored = H5Fopen(file.c_str(), H5F_ACC_RDWR, H5P_DEFAULT),
              version = H5Aopen(stored, "format_version", H5P_DEFAULT);
  const int newer = 2;
  H5Awrite(version, H5T_NATIVE_INT, &newer);
  H5Aclose(version);
  H5Fclose(stored);
  check_mentions(complaint(), {file, "newer"});

  H5Fclose(H5Fcreate(file.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
  check_mentions(complaint(), {file, "not an inkmend checkpoint"});
}

TEST_CASE("checkpoint: a disk that fills at any point is reported, and the last one stays") {
  const ScratchFolder folder;
  const fs::path file = folder / "checkpoint.h5";
  write_checkpoint(file, small_checkpoint());
  const std::string whole = content_of(file);
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  for (rlim_t room = 0; room < whole.size(); room += 1500) {
    const rlimit tight{room, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &tight);
    const std::string complaint = error_of([&] { write_checkpoint(file, small_checkpoint()); });
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    check_mentions(complaint, {file, "free some space"});
    CHECK((content_of(file) == whole));
  }
}

TEST_CASE("history: training stops `patience` epochs after the first best one") {
  const Config config = parse_config("train: {epochs: 9, steps_per_epoch: 1, patience: 2}", "");
  History history;
  for (const double loss : {0.5, 0.6, 0.4, 0.4, 0.45}) {
    CHECK_FALSE(training_is_over(history, config));
    history.loss.push_back(1);
    history.val_loss.push_back(loss);
  }
  CHECK(training_is_over(history, config));
  CHECK(history.best_epoch() == 3);
  history.val_loss.clear();
  CHECK_FALSE(training_is_over(history, config));
}

TEST_CASE("events: a scalar has the bytes that TensorBoard's own writer gives it") {
  CHECK(scalar_event(1.5, 300, "a/b", 0.25) ==
        std::string("\x1a\x00\x00\x00\x00\x00\x00\x00\x12\x9b\xd8\x2d\x09\x00\x00\x00\x00\x00\x00\xf8\x3f\x10\xac\x02"
                    "\x2a\x0c\x0a\x0a\x0a\x03\x61\x2f\x62\x15\x00\x00\x80\x3e\xf9\xcd\xe7\xed",
                    42));
}

}  // namespace
}  // namespace inkmend
