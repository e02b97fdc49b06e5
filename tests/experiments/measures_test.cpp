// The perceptual measures as `eval` and `train` give them, and the digits of forms.
#include "experiments/scoring/results.h"
#include "experiments/scoring/scorer.h"
#include "nn/model_file.h"
#include "tests/experiments/small_form.h"
#include "tests/support/perceptual_inputs.h"

namespace inkmend {
namespace {

void write_seeded_pair(const ScratchFolder& folder, const std::string& name, int height, int width) {
  for (const bool noisy : {true, false}) {
    std::vector<uint8_t> pixels = seeded_image(height, width, 1, noisy);
    write_png(folder / (noisy ? "out" : "clean") / name, cv::Mat(height, width, CV_8U, pixels.data()));
  }
}

TEST_CASE("measures: eval and train give lpips and dists") {
  const ScratchFolder folder;
  const std::string weights = folder / "weights.safetensors";
  write_file_by_stream(weights, [](std::ostream& out) { write_model_file(out, {seeded_perceptual_weights(), {}}); });
  write_seeded_pair(folder, "a.png", 31, 47);
  write_seeded_pair(folder, "b.png", 15, 40);
  const Arguments eval{"eval", folder / "out", folder / "clean"};
  const std::string json = run_ok(eval + Arguments{"--json", "--lpips", weights, "--dists", weights}).out;
  // The values are those of `python3 -m bench.peer.perceptual`.
  CHECK(std::abs(std::stod(json_at(json, "/lpips")) - 0.5521348) <= 1e-5);
  CHECK(std::abs(std::stod(json_at(json, "/per_page/0/dists")) - 0.1099520) <= 1e-5);
  CHECK(json_at(json, "/left_out/lpips") == "1");
  CHECK(json_at(json, "/better/dists") == "\"lower\"");

  write_seeded_pair(folder, "shrunk.png", 263, 301);
  const Arguments shrunk{"eval", folder / "out/shrunk.png", folder / "clean/shrunk.png", "--json", "--dists", weights};
  CHECK(std::abs(std::stod(json_at(run_ok(shrunk).out, "/dists")) - 0.1605983) <= 1e-5);

  const std::string model = finished_run() / "model.safetensors";
  check_mentions(refusal(eval + Arguments{"--lpips", model}),
                 {model, "features.0.weight", "docs/reference/perceptual.md"});
  run_ok(tiny_training(folder / "run") + Arguments{"data.width=64", "data.height=64", "measures.lpips=" + weights});
  check_mentions(content_of(folder / "run/report.html"), {"lpips"});
  const Results results = read_results(folder / "run/results.json");
  CHECK(added_score(results.input.at(0), "lpips") > 0);
  CHECK(added_score(results.input.at(0), "lpips") != added_score(results.restored.at(0), "lpips"));
}

TEST_CASE("measures: on a form, the digits of unscored fields count, also after a trip through JSON") {
  const cv::Mat white(60, 200, CV_8U, 255);
  const ScratchFolder folder;
  // This engine reads 1284 in every box but a black one.
  write_png(folder / "black.png", cv::Mat(20, 70, CV_8U, cv::Scalar(0)), 300);
  const std::string script = R"(for f; do cmp -s $f black.png && echo || echo 1284; done)";
  const Scorer scorer(InkRule::kGlobal, OcrSettings{.command = {{"sh", "-c", script, "sh", "{images}"}, folder / "."}});
  const cv::Rect scored(0, 0, 50, 20), amount(0, 30, 70, 20);
  const FormTruth form{white, white, {scored}, {{scored, "1284"}, {amount, "12 34"}}};
  const PagePair pair{"p", white, white, 0, "1284\n", form};
  const ScoredPage input = from_json_text(to_json_text({scorer.score(pair)})).at(0);
  CHECK(input.changes == DigitChanges{7, 0, 0});
  cv::Mat blotted = white.clone();
  blotted(amount) = 0;
  const ScoredPage restored = scorer.score(blotted, pair, input);
  CHECK(restored.changes == DigitChanges{7, 3, 0});
  CHECK(restored.reading->scores.characters.total() == 0);
}

}  // namespace
}  // namespace inkmend
