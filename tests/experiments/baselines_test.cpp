// The methods of configs/papers, through the commands.
#include <opencv2/imgproc.hpp>

#include "experiments/cost.h"
#include "experiments/restoration/page_filter.h"
#include "experiments/training/checkpoint.h"
#include "tests/experiments/small_form.h"
#include "tests/support/page_checks.h"

namespace inkmend {
namespace {

fs::path paper_config(const std::string& name) { return shipped_config("papers/" + name + ".yaml"); }

// One small set of forms for all methods.
struct Forms : SmallForm {
  Forms() { run_ok(Arguments{"synth", paper_config("form-noisy"), "--out", set, "--images"} + keys); }

  Arguments training(const fs::path& method, const fs::path& out) const {
    return Arguments{"train", method, "--out", out, "data.file=" + (set / "dataset.h5").string()} + keys;
  }

  fs::path set = folder / "set";
  Arguments keys{"data.form=" + blank.string(),
                 "data.dpi=100",
                 "data.count=4",
                 "data.noise.range=[4,8]",
                 "data.noise.probability=1",
                 "data.threshold.probability=0"};
};

const Forms& forms() {
  static const Forms shared;
  return shared;
}

cv::Mat grey(const fs::path& file) { return read_page(file, Colour::kGrey).pixels; }

TEST_CASE("baselines: each config has its paper's size, inputs and training") {
  struct Published {
    const char* name;
    int64_t parameters;
    bool sees_blank;
    int batch, patch;
    double clip_norm;
  };
  for (const Published& paper : {Published{"form-noisy", 0, false, 8, 256, 0},
                                 {"form-crp", 0, false, 8, 256, 0},
                                 {"form-unet", 7'762'465, false, 8, 256, 0},
                                 {"form-unet-prior", 7'762'753, true, 8, 256, 0},
                                 {"form-attention", 3'473'628, false, 4, 128, 0},
                                 {"manuscript-restormer", 26'124'052, false, 8, 256, 1},
                                 {"manuscript-restormer-matched", 26'831'278, false, 8, 256, 1},
                                 {"manuscript-docrestormer", 26'908'399, false, 8, 256, 1},
                                 {"manuscript-nafnet", 29'158'561, false, 8, 256, 1}}) {
    INFO(std::string(paper.name));
    const Config config = load_config(paper_config(paper.name));
    const Signature signature = signature_of(config.model);
    CHECK(size_of(config).parameters == paper.parameters);
    CHECK(signature.trained == (paper.parameters > 0));
    CHECK(signature.sees_blank == paper.sees_blank);
    CHECK_FALSE(signature.fuses);
    CHECK(config.trainer.batch == paper.batch);
    CHECK(config.trainer.patch == paper.patch);
    CHECK(config.trainer.adamw.clip_norm == paper.clip_norm);
    CHECK(config.schedule.steps() == 25'000);
  }
}

TEST_CASE("baselines: every trained config of the papers lowers its loss at a tiny scale") {
  const std::map<std::string, std::string> tiny{{"width", "8"},
                                                {"depth", "2"},
                                                {"blocks", "[1,1,1,1]"},
                                                {"stroke_width", "8"},
                                                {"encoder_blocks", "[1,1]"},
                                                {"middle_blocks", "1"},
                                                {"decoder_blocks", "[1,1]"},
                                                {"discriminator_width", "8"}};
  const Arguments brief{"train.epochs=3", "train.steps_per_epoch=8", "train.batch=2",    "train.patch=32",
                        "train.lr=3e-3",  "train.val_batches=4",     "ocr.language=none"};
  const ScratchFolder folder;
  for (const fs::directory_entry& file : fs::directory_iterator(shipped_config("papers"))) {
    if (file.path().stem().extension() == ".study") continue;
    INFO(file.path().string());
    const Config config = load_config(file);
    const Signature signature = signature_of(config.model);
    if (!signature.trained) continue;
    const fs::path out = folder / file.path().stem().string();
    Arguments arguments = signature.needs_form
                              ? forms().training(file, out)
                              : Arguments{"train",           file.path(),     "--out",         out,
                                          "data.kind=drawn", "data.count=60", "data.width=64", "data.height=64"};
    for (const auto& [key, value] : tiny) {
      if (config.model.settings.contains(key)) arguments.push_back("model." + key + "=" + value);
    }
    run_ok(arguments + brief);
    const std::vector<double> losses = read_checkpoint(out / "checkpoint.h5").history.val_loss;
    CHECK(losses.back() < losses.front());
  }
}

TEST_CASE("baselines: noisy is the aligned scan, in a run of no steps and in restore") {
  const ScratchFolder folder;
  const Arguments training =
      forms().training(paper_config("form-noisy"), folder / "run") + Arguments{"test.exact_fusion=false"};
  run_ok(training);
  const std::string results = content_of(folder / "run/results.json");
  CHECK(json_at(results, "/test/restored") == json_at(results, "/test/input"));
  CHECK(json_at(results, "/steps") == "0");
  CHECK(count_of(content_of(folder / "run/metrics.csv"), "\n") == 1);
  check_mentions(content_of(folder / "run/report.html"), {"noisy, which is not trained", "Before and after"});
  check_mentions(run_ok(training).err, {"already finished"});
  fs::remove(folder / "run/results.json");
  run_ok(training);
  CHECK(content_of(folder / "run/results.json") == results);

  run_ok({"restore", forms().set / "test/scans", "--model", folder / "run", "--out", folder / "out"});
  CHECK(same_pixels(grey(folder / "out/test-0001.png"), grey(forms().set / "test/degraded/test-0001.png")));
}

TEST_CASE("baselines: crp improves pages on one rank and on two, and restores whole pages without a form") {
  const ScratchFolder folder;
  const auto scores = [&](const std::string& ranks) {
    run_ok({"train", paper_config("form-crp"), "data.kind=drawn", "data.count=15", "--out", folder / ranks, "--gpus",
            ranks, "--device", "cpu"});
    return json_at(content_of(folder / ranks / "results.json"), "/test");
  };
  const std::string alone = scores("1");
  CHECK(scores("2") == alone);
  CHECK(std::stod(json_at(alone, "/restored/ssim")) > std::stod(json_at(alone, "/input/ssim")));

  const fs::path scan = forms().set / "test/scans/test-0001.png";
  run_ok({"restore", scan, "--model", folder / "1", "--out", folder / "out", "--tile", "32"});
  CHECK(same_pixels(grey(folder / "out/test-0001.png"), filter_page(default_spec("crp"), grey(scan))));
}

TEST_CASE("baselines: crp takes off a shadow and noise, keeps faint ink, and makes none on an empty page") {
  cv::Mat1f paper(120, 300), noise(120, 300);
  for (int x = 0; x < paper.cols; ++x) paper.col(x) = 230 - 0.3 * x;
  cv::RNG(1).fill(noise, cv::RNG::NORMAL, 0, 5);
  const auto filtered = [&] {
    cv::Mat page;
    cv::Mat(paper + noise).convertTo(page, CV_8U);
    return filter_page(default_spec("crp"), page);
  };
  CHECK(cv::countNonZero(filtered() < 200) == 0);
  paper.rowRange(60, 64) *= 0.6;
  CHECK(cv::countNonZero(filtered().rowRange(60, 64) > 128) == 0);
  CHECK(cv::countNonZero(filtered() < 200) == 4 * paper.cols);
  for (const int level : {0, 255}) {
    const cv::Mat speck(1, 1, CV_8U, cv::Scalar(level));
    CHECK(same_pixels(filter_page(default_spec("crp"), speck), speck));
  }
}

TEST_CASE("baselines: a filter costs no training, and is timed on the whole page") {
  Device cpu(DeviceKind::Cpu);
  const Config config = load_config(paper_config("form-crp"), Arguments{"data.kind=drawn"});
  const Pace pace = measure_pace(config, cpu, 0);
  CHECK(size_of(config).patch_flops == 0);
  CHECK(pace.step_seconds == 0);
  CHECK(pace.peak_bytes == 0);
  CHECK(pace.page_seconds > 0);
  CHECK(pace.tiles_timed == pace.tiles);
}

}  // namespace
}  // namespace inkmend
