// An output never replaces an input, whatever the command and by whatever name.
#include "data/pages/page_folder.h"
#include "tests/experiments/desk.h"
#include "tests/experiments/small_form.h"

namespace inkmend {
namespace {

struct GuardedDesk : Desk {
  // The command is refused, and no file has changed.
  void check_spares(const Arguments& command, const Arguments& mentions) const {
    INFO(command.at(0), " into ", command.back());
    const auto before = files_below(folder.path());
    check_mentions(refusal(command), mentions);
    const auto after = files_below(folder.path());
    CHECK(std::includes(after.begin(), after.end(), before.begin(), before.end()));
  }

  // As an earlier result, which alone would not protect it.
  fs::path add_result(const fs::path& name, const char* written_by, const cv::Mat& page = SmallForm::page()) const {
    write_png(folder / name, page, 100, written_by);
    return folder / name;
  }
};

TEST_CASE_FIXTURE(GuardedDesk, "inputs: restore and align spare a page under any of its names") {
  const fs::path restored = add_result("in/a.png", kRestoredBy), aligned = add_result("scans/a.png", kAlignedBy);
  fs::create_directory_symlink("in", folder / "link");
  for (const char* place : {"hard", "soft", "named"}) fs::create_directory(folder / place);
  fs::create_hard_link(restored, folder / "hard/a.png");
  fs::create_symlink(restored, folder / "soft/a.png");
  fs::create_symlink(restored, folder / "named/a.tif");
  for (const char* place : {"in", "in/.", "link", "in/../in/", "new/../in", "hard", "soft"}) {
    check_spares(restoring_into(folder / place, folder / "in"), {"a.png is an input"});
  }
  check_spares(restoring_into(folder / "in", folder / "named/a.tif"), {"a.png is an input"});
  check_spares({"align", aligned, "--form", restored, "--out", folder / "scans"}, {"a.png is an input"});
}

TEST_CASE_FIXTURE(GuardedDesk, "inputs: restore and align spare the blank, and the model") {
  const fs::path scan = add_page("in/a.jpg");
  const fs::path restored = add_result("restored/a.png", kRestoredBy),
                 aligned = add_result("aligned/a.png", kAlignedBy);
  check_spares(Arguments{"restore", scan, "--model", model, "--form", restored, "--out", folder / "restored"},
               {restored, "is an input"});
  check_spares({"align", scan, "--form", aligned, "--out", folder / "aligned"}, {aligned, "is an input"});
  for (const auto& [name, option] : {std::pair{"a.pdf", "--pdf"}, {"a.uncertainty.png", "--uncertainty"}}) {
    fs::copy_file(model, folder / name);
    check_spares({"restore", scan, option, "--model", folder / name, "--out", folder.path()}, {name, "is an input"});
  }
}

TEST_CASE_FIXTURE(GuardedDesk, "inputs: the blank is not removed as the outdated PDF of a page") {
  const fs::path scan = add_result("a.png", "a scanner");
  run_ok(restoring(scan, {"--pdf"}));
  run_ok(restoring(scan, {"--form", out / "a.pdf"}));
  CHECK(fs::exists(out / "a.pdf"));
}

TEST_CASE_FIXTURE(GuardedDesk, "inputs: a folder that is still to be made hides none of the user's files") {
  const fs::path scan = add_page("in/a.png"), config = folder / "mine/config.yaml", study = folder / "mine/study.yaml";
  const fs::path blank = add_result("blank.png", "a scanner"), hidden = folder / "new/../mine";
  add_page("mine/a.png", 2);
  write_file(config, "model: {name: noisy}\ndata: {kind: drawn, count: 3}");
  write_file(study, "base: config.yaml");
  write_file(folder / "mine/review.html", "mine");
  check_spares(restoring_into(hidden, scan), {"a.png", "not an earlier result"});
  check_spares({"restore", blank, "--model", model, "--form", blank, "--values", "--out", hidden}, {"review.html"});
  for (const fs::path& place : {hidden, folder / "mine", folder.path()}) {
    check_spares({"train", config, "--out", place}, {"not an inkmend run"});
    check_spares({"study", study, "--out", place}, {"not an inkmend study"});
  }
}

TEST_CASE_FIXTURE(GuardedDesk, "inputs: eval and bench spare the results that they read") {
  write_file(folder / "plot.svg", "{}");
  fs::create_symlink("plot.svg", folder / "values.json");
  check_spares({"eval", folder / "values.json", folder.path(), "--plot", folder / "plot.svg"}, {"is an input"});
  for (const char* option : {"--load", "--compare"}) {
    check_spares({"bench", option, folder / "values.json", "--html", folder / "plot.svg"}, {"holds the results"});
  }
}

TEST_CASE_FIXTURE(GuardedDesk, "inputs: train leaves a run's own config as it is, when given that") {
  write_file(folder / "my.yaml", "model: {name: noisy}\ndata: {kind: drawn, count: 3, width: 64, height: 64}");
  run_ok({"train", folder / "my.yaml", "--out", out});
  const std::string annotated = "# my note\n" + content_of(out / "config.yaml");
  write_file(out / "config.yaml", annotated);
  fs::remove(out / "results.json");
  run_ok({"train", out / "config.yaml", "--out", out});
  CHECK(content_of(out / "config.yaml") == annotated);
}

TEST_CASE_FIXTURE(GuardedDesk, "inputs: synth spares a record, a blank and pages that lie where it writes") {
  const SmallForm form;
  const fs::path set = folder / "set";
  run_ok({"synth", form.config, "data.count=3", "--out", set});
  const fs::path record = set / "records" / names_below(set / "records").at(0);
  check_spares({"synth", record, "--out", set}, {record, "is an input"});

  const fs::path blank = set / "form/mask-1.png";
  fs::copy_file(form.blank, blank, fs::copy_options::overwrite_existing);
  check_spares({"synth", form.config, "data.count=3", "data.form=" + blank.string(), "--out", set}, {"input files"});

  write_pairs(folder / "pairs");
  write_file(folder / "own.yaml", "data: {kind: manuscript, pages: pairs/train/clean}");
  check_spares({"synth", folder / "own.yaml", "--images", "--out", folder / "pairs"}, {"pairs"});
}

}  // namespace
}  // namespace inkmend
