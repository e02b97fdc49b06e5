#include "experiments/config/config.h"

#include <random>

#include "data/files/atomic_file.h"
#include "tests/experiments/support.h"

namespace inkmend {
namespace {

Config parse(const std::string& yaml, const Arguments& overrides = {}) {
  return parse_config(yaml, "my.yaml", overrides);
}

std::string complaint(const std::string& yaml, const Arguments& overrides = {}) {
  return error_of([&] { parse(yaml, overrides); });
}

TEST_CASE("config: numbers are read as people write them") {
  CHECK(parse("train: {lr: 1e-4}").schedule.lr == 0.0001);
  CHECK(parse("train: {lr: '+.5'}").schedule.lr == 0.5);
  CHECK(parse("train: {epochs: 1e2}").schedule.epochs == 100);
  CHECK(parse("train: {epochs: 010}").schedule.epochs == 10);
  CHECK(parse("seed: 9007199254740993").trainer.seed == 9007199254740993);
  for (const char* bad : {"0,001", "1e-4x", "nan", ".inf", "", "[1]", "0", "-1e-3"}) {
    check_mentions(complaint(std::string("train:\n  lr: ") + bad), {"my.yaml:2", "train.lr"});
  }
  for (const char* bad : {"2.5", "1.000", "0", "99999999999999999999"}) {
    check_mentions(complaint("", {std::string("train.epochs=") + bad}), {"command line", "train.epochs", bad});
  }
}

TEST_CASE("config: a repeated key is an error that gives both lines") {
  check_mentions(complaint("train:\n  lr: 1e-4\n  batch: 2\n  lr: 1e-3\n"), {"my.yaml", "train.lr", "lines 2 and 4"});
  check_mentions(complaint("train: {lr: 1}\nseed: 2\ntrain: {batch: 2}\n"), {"train ", "lines 1 and 3"});
  check_mentions(complaint("train: {lr: 1}\ntrain.lr: 2\n"), {"train.lr", "lines 1 and 2"});
}

TEST_CASE("config: an unknown key is an error that gives the nearest known one") {
  check_mentions(complaint("train:\n  learnig_rate: 0.1"), {"my.yaml:2", "train.learnig_rate", "lr"});
  check_mentions(complaint("train: {epoch: 3}"), {"known one is train.epochs"});
  check_mentions(complaint("model: {widht: 8}"), {"known one is model.width"});
  check_mentions(complaint("", {"patience=3"}), {"known one is train.patience"});
  check_mentions(complaint("train: 3"), {"train is a section"});
  CHECK(complaint("train:\n#  lr: 1\n") == "");
}

TEST_CASE("config: values are checked against the model before any work") {
  check_mentions(complaint("model: {name: vgg}"), {"model.name", "unet"});
  check_mentions(complaint("model: {width: -8}"), {"model.width"});
  check_mentions(complaint("model: {depth: 3}\ntrain: {patch: 60}"), {"train.patch", "multiple of 8", "64"});
  check_mentions(complaint("train: {betas: [0.9]}"), {"train.betas", "list of 2"});
  check_mentions(complaint("train: {betas: [0.9, 1]}"), {"train.betas", "below 1"});
  check_mentions(complaint("ocr: {fold: maybe}"), {"ocr.fold", "true or false"});
  check_mentions(complaint("format_version: 2\nnovelty: 1"), {"my.yaml", "newer"});
}

TEST_CASE("config: a byte-order mark and other line ends change nothing") {
  CHECK(parse("# mine\rseed: 7\r").trainer.seed == 7);
  CHECK(to_yaml(parse("\xEF\xBB\xBFseed: 7\r\ndata:\r\n  root: scans\r\n")) ==
        to_yaml(parse("seed: 7\ndata:\n  root: scans\n")));
}

TEST_CASE("config: a file lies over those it extends, overrides over both, and paths start where they are written") {
  const ScratchFolder folder;
  write_file(folder / "base/a.yaml", "seed: 3\ndata: {root: scans}\ntrain: {batch: 2, epochs: 9, patience: 4}");
  write_file(folder / "b.yaml", "extends: base/a.yaml\ntrain: {batch: 4, epochs: 8}");
  const Config config =
      load_config(folder / "b.yaml", Arguments{"train.epochs=6", "train.epochs=7", "train.betas=[0.5,0.75]"});
  CHECK(config.trainer.seed == 3);
  CHECK(config.schedule.patience == 4);
  CHECK(config.trainer.batch == 4);
  CHECK(config.schedule.epochs == 7);
  CHECK(config.trainer.adamw.beta2 == 0.75);
  CHECK(config.data.root == fs::canonical(folder.path()) / "base/scans");
  CHECK(load_config(folder / "b.yaml", Arguments{"data.root=año #1: b"}).data.root == fs::current_path() / "año #1: b");
}

TEST_CASE("config: another data kind drops the inherited keys that it lacks, but not its own") {
  const std::string drawn = "data: {kind: drawn, count: 5, seed: 9}";
  CHECK(parse(drawn, {"data.kind=pairs"}).data.seed == 9);
  check_mentions(complaint(drawn, {"data.kind=pairs", "data.count=4"}), {"unknown key data.count"});
}

TEST_CASE("config: endless and broken files are refused by name") {
  const ScratchFolder folder;
  write_file(folder / "a.yaml", "extends: b.yaml");
  write_file(folder / "b.yaml", "extends: a.yaml");
  check_mentions(error_of([&] { load_config(folder / "a.yaml"); }), {".yaml:1", "circle"});
  check_mentions(error_of([&] { load_config(folder / "none.yaml"); }), {"none.yaml", "cannot be read"});
  check_mentions(error_of([&] { load_config(folder.path()); }), {folder.path(), "cannot be read"});
  check_mentions(complaint("extends: none.yaml"), {"my.yaml:1", "none.yaml"});
  check_mentions(complaint("a: &a {b: *a}"), {"my.yaml:1", "nested"});
  check_mentions(complaint("seed: 1\ntrain: {lr: 1"), {"my.yaml:", "not valid YAML"});
  check_mentions(complaint(",seed: 1"), {"my.yaml", "comma"});
  check_mentions(complaint("seed: 1\n---\ntrain: {lr: 1}"), {"my.yaml", "first YAML document"});
  CHECK(parse("---\nseed: 4\n---\n").trainer.seed == 4);
  check_mentions(complaint("- seed"), {"my.yaml", "not a config"});
  check_mentions(complaint("", {"train.epochs"}), {"train.epochs", "KEY=VALUE"});
}

TEST_CASE("config: the resolved text reads back as the same config, and differences name just what changed") {
  std::mt19937_64 random(1);
  const Arguments kinds{"data.kind=pairs", "data.kind=drawn", "data.kind=manuscript"};
  for (int i = 0; i < 30; ++i) {
    const Arguments overrides{kinds[i % 3], "seed=" + std::to_string(random() >> 1),
                              "train.lr=" + std::to_string(1 + random() % 1'000'000'000'000) + "e-15",
                              "model.weights=/no/such: '" + std::to_string(random()) + "' #\"é\\"};
    const Config config = parse("train: {epochs: 1}", overrides), again = parse(to_yaml(config));
    CHECK(again.trainer.seed == config.trainer.seed);
    CHECK(again.schedule.lr == config.schedule.lr);
    CHECK(again.weights == config.weights);
    CHECK(differences(config, again).empty());
    CHECK(differences(config, parse(to_yaml(config), {"train.batch=3"})) == Arguments{"train.batch (was 8, now 3)"});
  }
}

TEST_CASE("config: any path and any word of a command read back as the same bytes") {
  for (const std::string text : {"caf\xE9", "caf\xE9 #2", "é: \xFF\x80", "a\u00A0", "“a”", "a\rb", "\U0010F000"}) {
    Config config = parse("", {"data.root=/" + text, "ocr.command=[a]"});
    config.ocr.command.words = {text};
    const Config again = parse(to_yaml(config));
    CHECK(again.data.root == "/" + text);
    CHECK(again.ocr.command.words == Arguments{text});
  }
}

TEST_CASE("config: an override in brackets that is no list is a path, and ~ alone is the home folder") {
  CHECK(parse("", {"data.root=[1990] letters [old]"}).data.root.filename() == "[1990] letters [old]");
  check_mentions(complaint("", {"train.betas=[0.1,0.2] [0.3]"}), {"train.betas takes a list of 2"});
  CHECK(parse("", {"data.root=~"}).data.root == parse("", {"data.root=~/a"}).data.root.parent_path());
  check_mentions(complaint("", {"data.root=" + std::string(5000, 'a')}), {"data.root is not a usable path"});
}

TEST_CASE("config: damaged text gives a config or a message, never another exception") {
  std::mt19937 random(2);
  const std::string whole = to_yaml(parse("train: {epochs: 1, steps_per_epoch: 1}")),
                    marks = "{}[]:,&*!|>'\"#-? \t\n.0e";
  int refused = 0;
  for (int i = 0; i < 200; ++i) {
    std::string text = whole;
    for (int edit = 0; edit <= i % 3; ++edit) text[random() % text.size()] = marks[random() % marks.size()];
    refused += !complaint(text).empty();
  }
  CHECK(refused > 100);
}

TEST_CASE("config: every shipped config is valid") {
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(shipped_config(""))) {
    if (file.path().extension() != ".yaml" || file.path().stem().extension() == ".study") continue;
    CHECK(error_of([&] { load_config(file.path()); }) == "");
  }
}

}  // namespace
}  // namespace inkmend
