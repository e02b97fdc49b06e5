// What a study's file means, and which runs it needs. Nothing is trained.
#include <set>

#include "data/files/atomic_file.h"
#include "experiments/study/briefing.h"
#include "tests/experiments/support.h"

namespace inkmend {
namespace {

class StudyFiles {
 public:
  StudyFiles() { write_file(folder_ / "base.yaml", "model: {width: 8, depth: 1}\ndata: {kind: drawn, count: 5}\n"); }

  fs::path operator/(const fs::path& name) const { return folder_ / name; }
  Study load(const std::string& yaml, const Arguments& overrides = {}, bool small = false) const {
    write_file(folder_ / "a.study.yaml", "base: base.yaml\n" + yaml);
    return load_study(folder_ / "a.study.yaml", overrides, small);
  }
  StudyPlan plan(const std::string& yaml, const Arguments& overrides = {}) const {
    return plan_study(load(yaml, overrides), folder_ / "out");
  }

 private:
  ScratchFolder folder_;
};

Arguments names_in(const Study& study) {
  Arguments names;
  for (const Variant& variant : study.variants) names.push_back(variant.name);
  return names;
}

std::set<fs::path> folders_of(const StudyPlan& plan) {
  std::set<fs::path> folders;
  for (const PlannedRun& run : plan.runs) folders.insert(run.folder.filename());
  return folders;
}

TEST_CASE("study file: variants keep their order, and are crossed with the grid") {
  const Study study = StudyFiles().load(
      "variants:\n  z 0.1: {model: {depth: 2}}\n  a:\n  b: {}\n"
      "grid:\n  train: {lr: [1e-3, 0.01]}\n  train.betas: [[0.5, 0.9]]\n"
      "compare_to: a, train.lr=0.01, train.betas=[0.5, 0.9]\npaper:\n  b, train.lr=1e-3, train.betas=[0.5, 0.9]: "
      "{psnr: 3}\n");
  REQUIRE(study.variants.size() == 6);
  CHECK(study.variants[0].name == "z 0.1, train.lr=1e-3, train.betas=[0.5, 0.9]");
  CHECK(study.variants[0].family == "z 0.1");
  CHECK(study.variants[0].grid[0].number == 1e-3);
  CHECK(std::get<int64_t>(study.variants[1].config.model.settings.at("depth")) == 2);
  CHECK(study.variants[3].config.schedule.lr == 0.01);
  CHECK(study.variants[3].config.trainer.adamw.beta1 == 0.5);
  CHECK(study.reference == 3);
  CHECK(study.variants[4].paper == std::map<std::string, double>{{"psnr", 3}});
  CHECK(study.seeds == std::vector<uint64_t>{1});
}

TEST_CASE("study file: an override replaces the scale, but not what sets a variant apart") {
  const StudyFiles files;
  const std::string yaml =
      "set: {train.epochs: 9}\nsmall: {train.epochs: 8}\n"
      "variants:\n  a:\n  b: {small.train.epochs: 7}\n  c: {train.epochs: 6}\n  d: {train.epochs: 5, "
      "small.train.epochs: 4}\n";
  const auto epochs = [&](const Arguments& overrides, bool small) {
    std::vector<int> found;
    for (const Variant& variant : files.load(yaml, overrides, small).variants)
      found.push_back(variant.config.schedule.epochs);
    return found;
  };
  CHECK(epochs({}, false) == std::vector{9, 9, 6, 5});
  CHECK(epochs({}, true) == std::vector{8, 7, 6, 4});
  CHECK(epochs({"train.epochs=2"}, true) == std::vector{2, 2, 6, 4});
  check_mentions(error_of([&] { files.load("variants: {a: {train.lr: 1}}\n", {"train.lr=2"}); }), {"every variant"});
  const Study ablation =
      load_study(shipped_config("papers/forms-ablation.study.yaml"), Arguments{"model.content_weight=4"}, true);
  for (const Variant& variant : ablation.variants) {
    CHECK(std::get<double>(variant.config.model.settings.at("content_weight")) ==
          (variant.name == "no content loss" ? 0 : 4));
  }
  const Study regridded = files.load("grid: {train.lr: [1, 2]}\n", {"grid.train.lr=[3,4]", "seeds=[7,8]"});
  CHECK(names_in(regridded) == Arguments{"train.lr=3", "train.lr=4"});
  CHECK(regridded.seeds == std::vector<uint64_t>{7, 8});
}

TEST_CASE("study file: it extends another, from that one's folder, as Windows saves it") {
  const StudyFiles files;
  files.load("seeds: [4, 5]\nset: {train.batch: 2}\nvariants: {a: , b: }\ncompare_to: b\npaper: {a: {psnr: 1}}\n");
  write_file(files / "más/same.yaml",
             "\xEF\xBB\xBF"
             "extends: ../a.study.yaml\r\nset:\r\n  train.lr: 1e-4\r\n");
  write_file(files / "más/other.yaml", "extends: same.yaml\nvariants: {c: }\n");
  const Study same = load_study(files / "más/same.yaml"), other = load_study(files / "más/other.yaml");
  CHECK(same.reference == 1);
  CHECK(names_in(other) == Arguments{"c"});
  CHECK(other.seeds == same.seeds);
  CHECK(other.variants[0].config.trainer.batch == 2);
  CHECK(other.variants[0].config.schedule.lr == 1e-4);
}

TEST_CASE("study file: each mistake is refused by its name before any run") {
  const StudyFiles files;
  const std::string ten = "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]";
  const std::vector<std::pair<std::string, Arguments>> cases{
      {"varients: {a: }\n", {"a.study.yaml:2", "varients", "variants"}},
      {"variants: [a, b]\n", {"variants", "KEY: VALUE"}},
      {"variants:\n  a:\n  a:\n", {":4", "a is given twice"}},
      {"variants:\n  a:\n  b: {model.widht: 8}\n", {"variant \"b\"", ":4", "model.width"}},
      {"set: {train.epoch: 3}\n", {"train.epochs"}},
      {"set: {model.alpha: 1}\n", {"unknown key model.alpha"}},
      {"grid: {train.lr: 1}\n", {"train.lr", "list"}},
      {"grid: {train.lr: [1, 1]}\n", {"train.lr=1", "twice"}},
      {"grid: {train.patch: [32, 33]}\n", {"train.patch=33", "multiple of 2"}},
      {"grid: {seed: [1, 2]}\n", {"seeds=[1,2,3]"}},
      {"measures: [psrn]\n", {"psrn", "psnr"}},
      {"variants: {a: }\npaper: {a: {PSNR: 1}}\n", {"PSNR", "psnr"}},
      {"variants: {a: {train.lr: 1}}\ngrid: {train.lr: [2]}\n", {"train.lr", "also a key of the grid"}},
      {"variants: {a: {model.widht: 8}}\ngrid: {model.name: [nafnet]}\n", {"model.widht"}},
      {"seeds: 3\n", {"seeds", "list"}},
      {"seeds: [1, 1]\n", {"twice"}},
      {"variants: {a: }\ncompare_to: A\n", {"no variant \"A\"", "\"a\""}},
      {"variants: {a: }\npaper: {b: {psnr: 1}}\n", {"no variant \"b\""}},
      {"variants: {a: {model.name: hybrid}}\n", {"variant \"a\"", "data.kind=form"}},
      {"variants: {a: {data.kind: pairs, data.root: nowhere}}\n", {"variant \"a\"", "nowhere"}},
      {"variants: {a: {data.kind: manuscript, ocr.language: xyz}}\n", {"variant \"a\"", "xyz"}},
      {"variants: {a: {model.weights: base.yaml}}\n", {"variant \"a\"", "base.yaml"}},
      {"extends: a.study.yaml\n", {"circle"}},
      {"grid: &g {a: *g}\n", {"its own anchor"}},
      {"grid: {train: {lr: " + ten + ", epochs: " + ten + ", batch: " + ten + ", patience: " + ten + "}}\n",
       {"1000 variants"}}};
  for (const auto& mistake : cases) {
    check_mentions(error_of([&] { check_study(files.load(mistake.first)); }), mistake.second);
  }
  check_mentions(error_of([&] { files.load("", {}, true); }), {"no small scale"});
  check_mentions(error_of([&] { files.load("grid: {train.lr: [1]}\n", {"train.lr=2"}); }), {"grid.train.lr="});
}

TEST_CASE("study plan: equal runs and datasets are one, however they are written") {
  const StudyPlan plan = StudyFiles().plan(
      "seeds: [1, 2]\nvariants:\n  a:\n  same: {train.lr: 0.0002, model.width: 8}\n  wider: {model.width: 16}\n"
      "  more: {data.count: 6}\n  crp: {model.name: crp}\n  same crp: {model.name: crp, train.epochs: 1}\n");
  CHECK(plan.run_of == std::vector<std::vector<size_t>>{{0, 4}, {0, 4}, {1, 5}, {2, 6}, {3, 3}, {3, 3}});
  CHECK(plan.datasets == 2);
  // A stored study finds its runs by this name.
  CHECK(plan.runs[4].folder.filename() == "unet-2b9447dbad0f-seed2");
}

TEST_CASE("study plan: pairs may move, but an edited page makes new runs") {
  const StudyFiles files;
  const auto folders = [&](const char* root) {
    return folders_of(files.plan("", {"data.kind=pairs", "data.root=" + (files / root).string()}));
  };
  write_pairs(files / "here");
  const std::set<fs::path> before = folders("here");
  fs::rename(files / "here", files / "there");
  write_file(files / "there/train/clean/Thumbs.db", "x");
  CHECK(folders("there") == before);
  fs::copy_file(files / "there/test/clean/test-0001.png", files / "there/test/degraded/test-0001.png",
                fs::copy_options::overwrite_existing);
  CHECK(folders("there") != before);
}

TEST_CASE("study plan: every shipped study is sound at both scales, and they share their runs") {
  const StudyFiles files;
  write_pairs(files / "pairs");
  std::map<std::string, std::set<fs::path>> runs;
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(shipped_config(""))) {
    if (file.path().stem().extension() != ".study") continue;
    INFO(file.path());
    const std::string name = file.path().stem().stem();
    Arguments overrides;
    if (load_study(file.path()).variants[0].config.data.kind == "pairs")
      overrides = {"data.root=" + (files / "pairs").string()};
    const StudyPlan plan = plan_study(load_study(file.path(), overrides), files / "out");
    runs[name] = folders_of(plan);
    if (name == "smoke" || file.path().parent_path().filename() != "papers") continue;
    CHECK(plan_study(load_study(file.path(), overrides, true), files / "out").run_of == plan.run_of);
  }
  const auto shared = [&](const char* a, const char* b) {
    return std::count_if(runs[a].begin(), runs[a].end(), [&](const fs::path& run) { return runs[b].contains(run); });
  };
  CHECK(runs["module-ablation"].size() == 8 * 5);
  CHECK(shared("module-ablation", "alpha-sweep") == 5);
  CHECK(shared("manuscripts-ljt", "module-ablation") == 2 * 5);
  CHECK(shared("manuscripts-ljt", "manuscripts-bjt") == 0);
  CHECK(shared("forms-comparison", "forms-ablation") == 3);
  CHECK(shared("shabbypages-denoising", "shabbypages-binarisation") == 0);
}

}  // namespace
}  // namespace inkmend
