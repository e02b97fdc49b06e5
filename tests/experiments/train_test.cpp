#include "data/files/atomic_file.h"
#include "experiments/scoring/results.h"
#include "experiments/training/checkpoint.h"
#include "nn/model_file.h"
#include "tests/experiments/support.h"

namespace inkmend {
namespace {

Arguments training_on_pairs(const fs::path& root, const fs::path& out) {
  return {"train",
          shipped_config("pairs.yaml"),
          "data.root=" + root.string(),
          "model.width=8",
          "model.depth=1",
          "train.epochs=1",
          "train.steps_per_epoch=10",
          "train.batch=2",
          "train.patch=32",
          "--out",
          out};
}

TEST_CASE("train: a run learns, and leaves every file") {
  const fs::path& folder = finished_run();
  const Results results = read_results(folder / "results.json");
  CHECK(summarise(results.restored, kMeasures[0]).mean.value() >
        summarise(results.input, kMeasures[0]).mean.value() + 1);
  CHECK(results.steps == 150);
  CHECK(count_of(content_of(folder / "metrics.csv"), "\n") == 4);
  CHECK(json_at(content_of(folder / "run.json"), "/environments/0/libraries/OpenCV").starts_with("\"4."));
  const ModelFile model = read_model_file(folder / "model.safetensors");
  CHECK(model.description.value().config == content_of(folder / "config.yaml"));
  CHECK(model.weights == read_checkpoint(folder / "checkpoint.h5").state.weights);
  const std::string report = content_of(folder / "report.html");
  check_mentions(report, {"<svg", "validation", "src=\"data:image/png;base64,iVBOR"});
  CHECK(count_of(report, "src=") == count_of(report, "src=\"data:"));
}

TEST_CASE("train: restore and eval give exactly its test scores on colour scans, read as grey or as colour") {
  for (const int channels : {1, 3}) {
    const ScratchFolder folder;
    write_pairs(folder / "my scans", 3);
    run_ok(training_on_pairs(folder / "my scans", folder / "run") +
           Arguments{"model.in_channels=" + std::to_string(channels)});
    run_ok({"restore", folder / "my scans/test/degraded", "--model", folder / "run/model.safetensors", "--out",
            folder / "out"});
    const std::string scores = run_ok({"eval", folder / "out", folder / "my scans/test/clean", "--json"}).out;
    CHECK(json_at(scores, "") == json_at(content_of(folder / "run/results.json"), "/test/restored"));
  }
}

TEST_CASE("train: a colour DocRestormer says what a step holds, and its bare weights restore as its model file does") {
  const ScratchFolder folder;
  const fs::path test = folder / "scans/test";
  write_pairs(folder / "scans", 3);
  const Outcome trained = run_ok(
      {"train", shipped_config("manuscript.yaml"), "data.kind=pairs", "data.root=" + (folder / "scans").string(),
       "model.channels=3", "model.width=8", "model.blocks=[1,1,1,1]", "model.refinement=1", "model.stroke_width=8",
       "train.epochs=1", "train.steps_per_epoch=2", "train.batch=2", "train.patch=32", "--out", folder / "run"});
  check_mentions(trained.err, {"A step holds ", " MiB", "activations are kept"});
  const NamedTensors weights = read_model_file(folder / "run/model.safetensors").weights;
  write_file_by_stream(folder / "bare", [&](std::ostream& out) { write_model_file(out, {weights, {}}); });
  run_ok({"restore", test / "degraded", "--model", folder / "bare", "--config", folder / "run/config.yaml", "--out",
          folder / "out"});
  CHECK(read_page(folder / "out/test-0001.png", Colour::kAsStored).pixels.channels() == 3);
  CHECK(json_at(run_ok({"eval", folder / "out", test / "clean", "--json"}).out, "") ==
        json_at(content_of(folder / "run/results.json"), "/test/restored"));
}

TEST_CASE("train: names are text in the report, not markup") {
  const ScratchFolder folder;
  const fs::path root = folder / "<i>scans", out = folder / "<b>run";
  write_pairs(root);
  for (const char* side : {"test/degraded", "test/clean"})
    fs::rename(root / side / "test-0001.png", root / side / "<script>&\".png");
  run_ok(training_on_pairs(root, out));
  const std::string report = content_of(out / "report.html");
  check_mentions(report, {"&lt;script&gt;&amp;&quot;", "&lt;i&gt;scans", "&lt;b&gt;run"});
  CHECK(count_of(report, "<script") + count_of(report, "<i>") + count_of(report, "<b>") == 0);
}

TEST_CASE("train: early stopping keeps the weights of the best epoch") {
  const ScratchFolder folder;
  // So high a rate makes the validation loss jump about.
  run_ok(tiny_training(folder / "run") +
         Arguments{"train.epochs=500", "train.steps_per_epoch=2", "train.lr=0.1", "train.patience=2"});
  const Results results = read_results(folder / "run/results.json");
  const Checkpoint last = read_checkpoint(folder / "run/checkpoint.h5");
  CHECK(results.epochs == results.kept_epoch + 2);

  // A run that starts from the kept weights and cannot move them measures their validation loss.
  run_ok(tiny_training(folder / "again") +
         Arguments{"train.epochs=1", "train.lr=1e-30", "model.weights=" + (folder / "run/model.safetensors").string()});
  const double loss = read_checkpoint(folder / "again/checkpoint.h5").history.val_loss.at(0);
  CHECK(loss == last.history.val_loss.at(results.kept_epoch - 1));
  CHECK(loss < last.history.val_loss.back());
}

TEST_CASE("train: a loss that is not finite stops the run, names the step and spares the checkpoint") {
  const ScratchFolder folder;
  const Arguments diverging = tiny_training(folder / "run") + Arguments{"train.lr=1e30", "--checkpoint-every", "0"};
  const std::string message = refusal(diverging);
  const int64_t saved = read_checkpoint(folder / "run/checkpoint.h5").state.step;
  check_mentions(message, {"finite", "checkpoint.h5 still holds step " + std::to_string(saved)});
  CHECK(count_of(message, "step 2") + count_of(message, "step 3") > 0);
  CHECK_FALSE(fs::exists(folder / "run/model.safetensors"));
  check_mentions(refusal(diverging), {"Resuming", "finite"});
}

TEST_CASE("train: a finished run is not trained again, and another config does not touch it") {
  const fs::path& folder = finished_run();
  const auto written = [&] {
    return std::pair(fs::last_write_time(folder / "run.json"), fs::last_write_time(folder / "model.safetensors"));
  };
  const auto before = written();
  const Outcome again = run_ok(tiny_training(folder));
  check_mentions(again.err, {"already finished"});
  check_mentions(again.out, {"psnr"});
  check_mentions(refusal(tiny_training(folder) + Arguments{"seed=2", "train.batch=3"}),
                 {folder, "seed (was 1, now 2)", "train.batch (was 4, now 3)"});
  check_mentions(refusal(tiny_training(folder) + Arguments{"model.weights=" + (folder / "model.safetensors").string()}),
                 {"model.weights"});
  CHECK(written() == before);
}

TEST_CASE("train: data may move, but not change") {
  const ScratchFolder folder;
  write_pairs(folder / "a");
  run_ok(training_on_pairs(folder / "a", folder / "run"));
  fs::rename(folder / "a", folder / "b");
  check_mentions(run_ok(training_on_pairs(folder / "b", folder / "run")).err, {"already finished"});
  write_file(folder / "b/train/clean/train-0001.png", content_of(folder / "b/train/clean/train-0002.png"));
  check_mentions(refusal(training_on_pairs(folder / "b", folder / "run")), {"other content in data.root"});
}

TEST_CASE("train: a foreign folder, a bad key and a form model are refused before anything is written") {
  const ScratchFolder folder;
  write_file(folder / "mine/config.yaml", "seed: 5");
  check_mentions(refusal(tiny_training(folder / "mine")), {"mine", "config.yaml", "not an inkmend run"});
  CHECK(std::distance(fs::directory_iterator(folder / "mine"), {}) == 1);
  check_mentions(refusal(tiny_training(folder / "run") + Arguments{"train.learnig_rate=0.1"}), {"train.learnig_rate"});
  check_mentions(refusal(tiny_training(folder / "run") + Arguments{"model.name=hybrid"}), {"hybrid", "form"});
  CHECK_FALSE(fs::exists(folder / "run"));
}

TEST_CASE("train: a start that fails on its data leaves the folder free for another config") {
  const ScratchFolder folder;
  check_mentions(refusal({"train", shipped_config("pairs.yaml"), "--out", folder / "run"}), {"data.root=DIR"});
  check_mentions(refusal(training_on_pairs(folder / "nowhere", folder / "run")), {"nowhere"});
  run_ok(tiny_training(folder / "run"));
}

}  // namespace
}  // namespace inkmend
