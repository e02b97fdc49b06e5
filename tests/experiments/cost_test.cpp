#include "experiments/cost.h"

#include "data/files/atomic_file.h"
#include "nn/model.h"
#include "tests/experiments/support.h"

namespace inkmend {
namespace {

Config config_of(const Arguments& overrides) { return parse_config("data: {kind: drawn}", "a.yaml", overrides); }

// The whole numbers are what PyTorch's FlopCounterMode gives for the networks in bench/peer.
TEST_CASE("cost: parameters and FLOPs are counted as papers count them") {
  const auto counted = [](const Arguments& overrides) {
    const Size size = size_of(config_of(overrides));
    return std::array{size.parameters, static_cast<int64_t>(size.patch_flops)};
  };
  using Counts = std::array<int64_t, 2>;
  CHECK(counted({"model.name=unet"}) == Counts{7'762'465, 24'066'916'352});
  CHECK(counted({"model.name=restormer"}) == Counts{26'124'052, 309'424'324'608});
  CHECK(counted({"model.name=degan", "model.width=8", "train.patch=64"}) == Counts{115'233, 12'648'448});
  CHECK(counted({"model.name=nafnet", "model.width=8", "train.patch=32"}) == Counts{1'883'689, 33'995'264});
  CHECK(counted({"model.name=crp"}) == Counts{0, 0});

  const Size additions = size_of(
      config_of({"model.name=restormer", "model.directional=true", "model.multiscale=true", "model.sapm=true"}));
  CHECK(additions.patch_flops == doctest::Approx(329'198'747'648).epsilon(1e-6));  // all but the heads' gates
  const Size hybrid = size_of(load_config(shipped_config("papers/form-hybrid.yaml")));
  CHECK(hybrid.parameters == 7'762'753);
  CHECK(std::round(hybrid.patch_flops / 1e8) == 241);
  CHECK(hybrid.pixel_flops * 256 * 256 == hybrid.patch_flops);
}

TEST_CASE("cost: the page is that of the config's data") {
  const ScratchFolder folder;
  write_pairs(folder / "pairs");
  CHECK(page_size_of(config_of({"data.width=300", "data.height=200"})) == cv::Size(300, 200));
  const auto page_of = [](const std::string& yaml) { return page_size_of(parse_config(yaml, "a.yaml")); };
  CHECK(page_of("data: {kind: manuscript, style: bjt}") == cv::Size(4400, 1100));
  CHECK(page_of("data: {kind: form, dpi: 50}") == load_form({.dpi = 50}).pages[0].blank.size());
  CHECK(page_of("data: {root: " + (folder / "pairs").string() + "}") ==
        load_pair_set(folder / "pairs", Colour::kGrey).test[0].degraded.size());
}

TEST_CASE("cost: every model has a row, and one that does not fit costs the others nothing") {
  const ScratchFolder folder;
  const std::string huge = folder / "huge.yaml";
  write_file(huge, "{model: {name: unet}, train: {batch: 1024, patch: 1024}}");
  const Arguments bench{"bench", "--cost", "--ms", "0", "--device", "cpu", "--page", "100x40"};
  Arguments files;
  for (const std::string& name : model_names()) {
    const bool has_width = default_spec(name).settings.contains("width");
    const char* data = signature_of(default_spec(name)).needs_form ? "form" : "drawn";
    write_file(files.emplace_back(folder / ("ñ=" + name + ".yaml")),
               "{model: {name: " + name + (has_width ? ", width: 8" : "") + "}, data: {kind: " + data +
                   "}, train: {batch: 1, patch: 32, steps_per_epoch: 8}}");
  }
  const Outcome outcome = run(bench + Arguments{"--json", huge} + files);
  CHECK(outcome.status == 1);
  check_mentions(outcome.err, {"huge.yaml: training"});
  CHECK(json_at(outcome.out, "/rows/0/parameters") == "7762465");
  for (size_t i = 0; i < files.size(); ++i) {
    INFO(files[i]);
    const std::string row = json_at(outcome.out, "/rows/" + std::to_string(i + 1));
    const auto number = [&](const std::string& key) { return std::stod(json_at(row, "/" + key)); };
    const bool trained = signature_of(default_spec(model_names()[i])).trained;
    CHECK(json_at(row, "/failures") == "[]");
    CHECK(number("page_seconds") > 0);
    CHECK(std::array{number("tiles_timed"), number("tiles")} ==
          (trained ? std::array{1.0, 8.0} : std::array{0.0, 0.0}));
    CHECK((count_of(row, "step_seconds") == 1) == trained);
    if (!trained) continue;
    CHECK(number("epoch_seconds") == 8 * number("step_seconds"));
    CHECK(number("peak_bytes") > 16 * number("parameters"));
  }

  const std::string unet = folder / "ñ=unet.yaml";
  check_mentions(run_ok(bench + Arguments{unet}).out, {"Timed on cpu", "100x40", "1 of 8 tiles", "peak GB"});
  const std::string counts = run_ok({"bench", "--cost", "--list", unet, "model.width=32", "--patch", "256"}).out;
  check_mentions(counts, {"7762465", "24.1"});
  CHECK(count_of(counts, "latency") == 0);
  check_mentions(refusal(bench), {"needs a config"});
  check_mentions(refusal(bench + Arguments{unet, folder / "absent.yaml"}), {"absent.yaml"});
}

}  // namespace
}  // namespace inkmend
