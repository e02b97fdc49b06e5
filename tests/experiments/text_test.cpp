// synth, and the error rates of train and eval, on rendered Tibetan pages.
#include <opencv2/imgproc.hpp>

#include "data/files/atomic_file.h"
#include "data/pages/page_writer.h"
#include "tests/experiments/support.h"

namespace inkmend {
namespace {

fs::path write_config(const ScratchFolder& folder) {
  write_file(folder / "tiny.yaml", R"(
model: {width: 8, depth: 1}
data: {kind: manuscript, count: 3}
train: {epochs: 1, steps_per_epoch: 40, batch: 2, patch: 64, lr: 2e-2, val_batches: 1})");
  return folder / "tiny.yaml";
}

TEST_CASE("eval: without clean pages, transcripts give the share of their words that OCR finds") {
  const ScratchFolder folder;
  cv::Mat page(120, 900, CV_8U, 255);
  cv::putText(page, "Total income for the year", {20, 70}, cv::FONT_HERSHEY_DUPLEX, 1.5, 0, 2, cv::LINE_AA);
  write_png(folder / "scans/a.png", page);
  write_file(folder / "text/a.txt", "\xEF\xBB\xBFYear: total income,\r\nsigned\r\n");
  const Arguments eval{"eval", folder / "scans", "--text", folder / "text", "--language", "eng"};
  check_mentions(run_ok(eval).out, {"0.7500", "3 of 4"});
  CHECK(json_at(run_ok(eval + Arguments{"--json"}).out, "/coverage") == "0.75");
  check_mentions(refusal({"eval", folder / "scans"}), {"CLEAN", "--text"});
}

TEST_CASE("text: train reports error rates beside their floor, and synth, restore and eval reproduce them") {
  const ScratchFolder folder;
  const fs::path config = write_config(folder), test = folder / "set/test";
  check_mentions(run_ok({"train", config, "--out", folder / "run"}).out, {"cer", "ser", "floor", "(S "});
  check_mentions(content_of(folder / "run/report.html"), {"floor", "CER"});
  const std::string results = content_of(folder / "run/results.json");
  CHECK(std::stod(json_at(results, "/test/input/floor/cer")) < std::stod(json_at(results, "/test/input/cer")));

  run_ok({"synth", config, "--out", folder / "set", "--images"});
  CHECK((content_of(folder / "set/dataset.h5") == content_of(folder / "run/dataset.h5")));
  run_ok({"restore", test / "degraded", "--model", folder / "run/model.safetensors", "--out", folder / "out"});
  const Arguments eval{"eval", folder / "out", test / "clean", "--json", "--degraded", test / "degraded", "--text"};
  CHECK(json_at(run_ok(eval + Arguments{test / "text"}).out, "") == json_at(results, "/test/restored"));
  check_mentions(refusal(eval + Arguments{folder / "out"}), {".txt"});
}

TEST_CASE("text: a set is made once, shared through data.file, and never replaced by another") {
  const ScratchFolder folder;
  const fs::path config = write_config(folder), file = folder / "set/dataset.h5";
  const Arguments synth{"synth", config, "--out", folder / "set"};
  check_mentions(run_ok(synth).err, {"Making"});
  const auto made = fs::last_write_time(file);
  run_ok(synth);
  check_mentions(refusal(synth + Arguments{"data.seed=2"}), {file, "other data keys"});

  const Arguments train{"train", config, "data.file=" + file.string(), "--out", folder / "run"};
  check_mentions(refusal(train + Arguments{"ocr.language=xyz"}), {"tesseract-ocr-xyz"});
  CHECK_FALSE(fs::exists(folder / "run/checkpoint.h5"));
  CHECK(count_of(run_ok(train + Arguments{"ocr.language=none"}).out, "(S ") == 0);
  CHECK_FALSE(fs::exists(folder / "run/dataset.h5"));
  CHECK(fs::last_write_time(file) == made);
}

TEST_CASE("text: transcripts in another script are not read as Tibetan") {
  const ScratchFolder folder;
  write_file(folder / "words.txt", "The quick brown fox jumps over the lazy dog.");
  const Arguments config{write_config(folder), "data.text=" + (folder / "words.txt").string(), "data.font=DejaVu Serif",
                         "data.width=300"};
  const Arguments train = Arguments{"train", "--out", folder / "run"} + config;
  check_mentions(refusal(train), {"no Tibetan", "ocr.language=eng"});
  check_mentions(run_ok(train + Arguments{"ocr.language=eng"}).out, {"floor"});

  run_ok(Arguments{"synth", "--out", folder / "set", "--images"} + config);
  const fs::path test = folder / "set/test";
  const Arguments eval{"eval", test / "clean", test / "clean", "--json", "--text", test / "text"};
  check_mentions(refusal(eval), {"no Tibetan", "--language eng"});
  CHECK(std::stod(json_at(run_ok(eval + Arguments{"--language", "eng"}).out, "/cer")) < 0.1);
}

TEST_CASE("text: synth refuses a folder of someone's own pairs, and a kind that it cannot make") {
  const ScratchFolder folder;
  write_pairs(folder / "mine");
  check_mentions(refusal({"synth", write_config(folder), "--out", folder / "mine", "--images"}), {"mine", "train"});
  check_mentions(refusal({"synth", shipped_config("pairs.yaml"), "--out", folder / "set"}), {"data.kind"});
}

}  // namespace
}  // namespace inkmend
