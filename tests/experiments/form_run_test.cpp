// From a blank to restored scans, through the commands.
#include <opencv2/core.hpp>

#include "experiments/scoring/results.h"
#include "tests/experiments/small_form.h"
#include "tests/support/page_checks.h"

namespace inkmend {
namespace {

// A set with its pages, and a tiny hybrid trained on it.
struct FormRun : SmallForm {
  FormRun() {
    write_file(folder / "fields.yaml",
               "unit: px\nfields:\n"
               "- {name: kind, box: [26, 228, 236, 20], holds: document_type, scored: true}\n"
               "- {name: surname, box: [26, 266, 184, 20], holds: surname, scored: true}\n"
               "- {name: company, box: [26, 304, 426, 20], holds: company, scored: true}\n");
    const std::string fields = "data.fields=" + (folder / "fields.yaml").string();
    run_ok({"synth", config, fields, "data.count=6", "--out", set, "--images"});
    run_ok({"train", config, fields, "data.count=6", "data.file=" + (set / "dataset.h5").string(), "model.name=hybrid",
            "model.width=8", "model.depth=1", "train.epochs=1", "train.steps_per_epoch=250", "train.patch=48",
            "train.batch=4", "train.lr=1e-2", "train.val_batches=1", "--out", trained});
    fs::remove(blank);  // the model carries it
  }

  Arguments restoring(const fs::path& input, const fs::path& out) const {
    return {"restore", input, "--model", trained / "model.safetensors", "--out", out};
  }

  fs::path set = folder / "set", trained = folder / "run";
};

const FormRun& form_run() {
  static const FormRun shared;
  return shared;
}

double mean_of(const std::string& json, const std::string& pointer) { return std::stod(json_at(json, pointer)); }

TEST_CASE("form run: the fields beat the scan and the empty blank, and the report has all three") {
  const std::string results = content_of(form_run().trained / "results.json");
  CHECK(mean_of(results, "/test/restored/field_psnr") > mean_of(results, "/test/blank/field_psnr") + 1);
  CHECK(mean_of(results, "/test/restored/field_psnr") > mean_of(results, "/test/input/field_psnr") + 1);
  CHECK(mean_of(results, "/test/blank/marks_kept") == 0);
  CHECK(read_results(form_run().trained / "results.json").blank.size() == 1);
  check_mentions(content_of(form_run().trained / "report.html"), {"blank", "field_psnr", "marks_kept"});
}

TEST_CASE("form run: restore aligns scans to the model's blank, and eval gives the run's scores") {
  const FormRun& form = form_run();
  const ScratchFolder folder;
  run_ok(form.restoring(form.set / "test/scans", folder / "kept"));
  run_ok(form.restoring(form.set / "test/scans", folder / "exact") + Arguments{"--exact-fusion"});
  const auto scores = [&](const char* pages) {
    return run_ok({"eval", folder / pages, form.set / "dataset.h5", "--json"}).out;
  };
  const std::string kept = scores("kept"), results = content_of(form.trained / "results.json");
  for (const std::string measure : {"/psnr", "/f_measure", "/marks_kept", "/cer", "/floor/cer"}) {
    CHECK(json_at(kept, measure) == json_at(results, "/test/restored" + measure));
  }
  CHECK(mean_of(kept, "/marks_kept") > 0.9);
  CHECK(mean_of(scores("exact"), "/marks_kept") < 0.5);
  check_mentions(refusal({"eval", form.set / "train/clean", form.set / "dataset.h5"}), {"lacks", "test-0001"});
}

TEST_CASE("form run: the blank shows where a scan is cut off, and the fields there are mentioned") {
  const ScratchFolder folder;
  const cv::Mat blank = SmallForm::page();
  write_png(folder / "cut.png", blank.colRange(0, 400), 100);
  check_mentions(run_ok(form_run().restoring(folder / "cut.png", folder / "out")).err, {"cut.png", "all of 1 field"});
  CHECK(same_pixels(read_page(folder / "out/cut.png", Colour::kGrey).pixels.colRange(402, 520),
                    blank.colRange(402, 520)));

  write_png(folder / "flat.png", blank, 100);
  const Arguments flat{"--form", folder / "flat.png"};
  check_mentions(run_ok(form_run().restoring(folder / "cut.png", folder / "out") + flat).err, {"24% of the form"});
  CHECK(count_of(run_ok(form_run().restoring(folder / "flat.png", folder / "out") + flat).err, "does not show") == 0);
}

TEST_CASE("form run: other pages are refused by name with nothing written, unless --form is their blank") {
  const FormRun& form = form_run();
  const ScratchFolder folder;
  const cv::Mat other = load_form({.dpi = 100}).pages[0].blank(cv::Rect(20, 720, 700, 360)).clone();
  write_png(folder / "in/other.png", other, 100);
  write_png(folder / "in/empty.png", cv::Mat(340, 520, CV_8U, 240), 100);
  fs::copy(form.set / "test/scans/test-0001.png", folder / "in/good.png");
  check_mentions(refusal(form.restoring(folder / "in", folder / "out")), {"restored 1 page", "other.png", "empty.png"});
  CHECK(std::distance(fs::directory_iterator(folder / "out"), {}) == 1);
  CHECK(read_page(folder / "out/good.png", Colour::kGrey).dpi == doctest::Approx(100).epsilon(0.01));

  run_ok(form.restoring(folder / "in/other.png", folder / "out") + Arguments{"--form", folder / "in/other.png"});
  CHECK(read_page(folder / "out/other.png", Colour::kGrey).pixels.size() == other.size());
  run_ok({"align", folder / "in/good.png", "--form", form.trained, "--out", folder / "aligned"});
  check_mentions(refusal({"align", folder / "in/good.png", "--form", finished_run(), "--out", folder / "aligned"}),
                 {"carries no blank"});
}

}  // namespace
}  // namespace inkmend
