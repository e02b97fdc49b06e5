// The limits of configs, studies and options, through the real commands under a cap.
#include "data/files/atomic_file.h"
#include "tests/experiments/capped.h"

namespace inkmend {
namespace {

struct Written : ScratchFolder {
  Written() { save("base.yaml", kTiny); }

  static constexpr const char* kTiny =
      "model: {name: unet, width: 8, depth: 1}\ndata: {kind: drawn, count: 3, width: 64, height: 64}\n"
      "train: {epochs: 1, steps_per_epoch: 1, batch: 1, patch: 16, val_batches: 1}\n";

  std::string save(const std::string& name, const std::string& text) const {
    write_file(*this / name, text);
    return *this / name;
  }
  Arguments train(const std::string& config) const { return {"train", config, "--out", *this / "run"}; }
  Arguments train() const { return train(*this / "base.yaml"); }
  Arguments plan(const std::string& study) const {
    return {"study", save("a.study.yaml", "base: base.yaml\n" + study), "--plan", "--out", *this / "study"};
  }
};

std::string list_of(const std::string& pattern, int count) { return "[" + numbered(pattern + ",", count) + "]"; }

TEST_CASE_FIXTURE(Written, "limits: a huge or endless YAML tree is refused as a config, a study and a list of fields") {
  const std::vector<std::pair<std::string, std::string>> trees{
      {"#" + std::string(2 << 20, ' '), "2 MiB"},
      {std::string(2 << 20, '['), "32 levels"},
      {numbered("- ", 100'000), "32 levels"},
      {"a: " + list_of("1", 300'000), "300000 values"},
      {"a0: &a0 x\n" + numbered("a{1}: &a{1} [*a{0}, *a{0}, *a{0}]\n", 30), "300000 values"},
      {"a0: &a0 {x: 1}\n" + numbered("a{1}: &a{1} {{<<: [*a{0}, *a{0}]}}\n", 60), "300000 values"},
      {"a: &a " + std::string(1 << 20, 'x') + "\n" + numbered("k{0}: *a\n", 900), "2 MiB"},
      {"fields: &a [*a]", "its own anchor"},
      {",a: 1", "stray comma"}};
  for (const auto& [yaml, cause] : trees) {
    const std::string file = save("big.yaml", yaml);
    check_capped_refusal(train(file), {"big.yaml", cause});
    check_capped_refusal({"study", file, "--out", *this / "study"}, {"big.yaml", cause});
    check_capped_refusal(train() + Arguments{"data.kind=form", "data.fields=" + file}, {"big.yaml", cause});
  }
  check_capped_refusal(train("/dev/zero"), {"2 MiB"});
  check_capped_success(train(save("full.yaml", kTiny + std::string((2 << 20) - std::strlen(kTiny), '#'))));
}

TEST_CASE_FIXTURE(Written, "limits: keys, lists and overrides") {
  check_capped_refusal(train(save("a.yaml", numbered("k{0}: 1\n", 1001))), {"a.yaml:1001", "1000 keys"});
  check_capped_refusal(train(save("a.yaml", std::string(201, 'k') + ": 1")), {"a.yaml:1", "200 bytes"});
  check_capped_refusal(train() + Arguments{"train.betas=" + list_of("1", 1001)}, {"train.betas", "1000 items"});
  const std::string laughs = "[&a0 x," + numbered("&a{1} [*a{0},*a{0}],", 60) + "]";
  for (const std::string& list : {std::string(100'000, '[') + "]", laughs, std::string("[&a [*a]]")}) {
    check_capped_refusal(train() + Arguments{"train.betas=" + list}, {"train.betas takes a list of 2"});
  }
}

TEST_CASE_FIXTURE(Written, "limits: a config extends 32 files, and no more") {
  save("0.yaml", kTiny);
  for (int i = 1; i <= 33; ++i) save(fmt::format("{}.yaml", i), fmt::format("extends: {}.yaml", i - 1));
  check_capped_refusal(train(*this / "33.yaml"), {"32 files"});
  check_capped_success(train(*this / "32.yaml"));
}

TEST_CASE_FIXTURE(Written, "limits: each size in a config or an option is refused with its limit") {
  const std::vector<std::pair<Arguments, Arguments>> cases{
      {{"data.count=100001"}, {"data.count", "100000"}},
      {{"data.width=8193"}, {"data.width", "8192"}},
      {{"data.kind=manuscript", "data.height=16001"}, {"data.height", "16000"}},
      {{"data.kind=form", "data.dpi=601"}, {"data.dpi", "600"}},
      {{"train.batch=4097"}, {"train.batch", "4096"}},
      {{"train.patch=8200"}, {"train.patch", "8192"}},
      {{"train.val_batches=100001"}, {"train.val_batches", "100000"}},
      {{"train.epochs=1e7", "train.steps_per_epoch=1e7"}, {"train.epochs", "10000000 steps"}},
      {{"train.batch=4096", "train.patch=1024"}, {"2^31 values", "batch"}},
      {{"model.depth=9"}, {"model.depth", "to 8"}},
      {{"model.width=1024", "model.depth=2"}, {"model.width", "2048"}},
      {{"model.name=restormer", "model.width=104"}, {"model.width", "to 96"}},
      {{"model.name=restormer", "model.blocks=[65,1,1,1]"}, {"model.blocks", "to 64"}},
      {{"--gpus", "65"}, {"--gpus", "64"}}};
  for (const auto& [keys, mentions] : cases) check_capped_refusal(train() + keys, mentions);
  check_capped_refusal(plan("") + Arguments{"--jobs", "257"}, {"--jobs", "256"});
}

TEST_CASE_FIXTURE(Written, "limits: a study past its size is refused") {
  check_capped_refusal(plan("variants:\n" + numbered("  v{0}:\n", 1001)), {"variants", "1000 entries"});
  check_capped_refusal(plan("grid:\n" + numbered("  k{0}: [1]\n", 33)), {"grid", "32 keys"});
  check_capped_refusal(plan("grid:\n" + numbered("  k{0}: [1, 2, 3]\n", 32)), {"1000 variants"});
  check_capped_refusal(plan("seeds: " + list_of("{0}", 1001)), {"seeds", "1000 items"});
  check_capped_refusal(plan("seeds: " + list_of("{0}", 1000) + "\ngrid: {train.lr: " + list_of("{1}", 11) + "}"),
                       {"10000 runs"});
}

TEST_CASE_FIXTURE(Written, "limits: the largest study, of the longest runs, is read and reported on") {
  Arguments study = plan("seeds: " + list_of("{0}", 10) + "\ngrid: {train.lr: " + list_of("{1}e-6", 1000) +
                         "}\nset: {train: {epochs: 1000, steps_per_epoch: 10000}}");
  study[2] = "--report";  // --plan would also time the network for seconds
  check_mentions(check_capped_success(study).out, {"train.lr=1000e-6", "10 seeds"});
}

}  // namespace
}  // namespace inkmend
