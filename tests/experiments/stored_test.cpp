// The files in stored/ were written by inkmend 0.1, and must stay readable. A new format adds files; it replaces none.
#include <opencv2/core.hpp>

#include "data/forms/synthesis/form_file.h"
#include "data/manuscripts/manuscript_file.h"
#include "data/pages/page_writer.h"
#include "experiments/restoration/form_choice.h"
#include "experiments/training/checkpoint.h"
#include "tests/experiments/stored_files.h"
#include "tests/experiments/support.h"

namespace inkmend {
namespace {

TEST_CASE("stored: a checkpoint of format 1") {
  const auto starting_with = [](float first) { return NamedTensors{{"a.weight", {{2, 3}, {first, 2, 3, 4, 5, 6}}}}; };
  const Checkpoint read = read_checkpoint(stored("checkpoint-1.h5"));
  CHECK(read.run_id == "abc");
  CHECK(read.state.step == 2);
  CHECK(read.state.weights == starting_with(1));
  CHECK(read.state.first_moments == starting_with(-1));
  CHECK(read.state.second_moments == starting_with(0.5));
  CHECK(read.best_weights == starting_with(7));
  CHECK(read.history.loss == std::vector{0.5F, 0.25F});
  CHECK(read.history.val_loss == std::vector{0.1});
}

TEST_CASE("stored: a manuscript set of format 1, and a model file of format 1 that restores its page as it did") {
  const PairSet set = load_manuscript_file(stored("manuscripts-1.h5"));
  CHECK(set.train.at(0).name == "a");
  CHECK(set.val.at(0).name == "c");
  const PagePair& pair = set.test.at(0);
  CHECK(pair.text == "ཀ་b");
  cv::Mat clean(16, 24, CV_8U, 230);
  clean(cv::Rect(4, 6, 16, 3)) = 40;
  CHECK(cv::norm(pair.clean, clean) == 0);
  CHECK(std::abs(cv::PSNR(pair.degraded, clean) - 14.134) < 0.001);

  const ScratchFolder folder;
  write_png(folder / "b.png", pair.degraded);
  run_ok({"restore", folder / "b.png", "--model", stored("model-1.safetensors"), "--precision", "fp32", "--out",
          folder / "out"});
  CHECK(std::abs(cv::PSNR(read_page(folder / "out/b.png", Colour::kGrey).pixels, clean) - 11.879) < 0.01);
}

TEST_CASE("stored: a set of forms of format 1, whose training document did not align") {
  const PairSet set = load_form_file(stored("forms-1.h5"));
  CHECK(set.train.empty());
  check_mentions(summarise_alignment(stored("forms-1.h5")).refusals.at(0), {"train-0001"});
  CHECK(unpack_form(set.packed_form).pages.at(0).fields.at(0).name == "apellido");
  const PagePair& pair = set.test.at(0);
  CHECK(pair.text == "SUÁREZ\n");
  CHECK(pair.dpi == 100);
  CHECK(pair.form.value().boxes == std::vector{cv::Rect(14, 68, 210, 25)});
  // As h5py and NumPy add them up.
  CHECK(cv::sum(pair.clean)[0] == 7885724);
  CHECK(cv::sum(pair.degraded)[0] == 7903303);
}

TEST_CASE("stored: a model file of format 1 that carries a form, and restores a scan of it") {
  const Form form = open_form({stored("form-model-1.safetensors")});
  CHECK(form.dpi == 100);
  cv::Mat scan = form.pages.at(0).blank.clone();
  REQUIRE(scan.size() == cv::Size(520, 340));
  const cv::Rect stroke(200, 312, 60, 2);
  scan(stroke) = 20;

  const ScratchFolder folder;
  write_png(folder / "a.png", 0.8 * scan);
  run_ok({"restore", folder / "a.png", "--model", stored("form-model-1.safetensors"), "--out", folder / "out"});
  const cv::Mat restored = read_page(folder / "out/a.png", Colour::kGrey).pixels;
  CHECK(cv::PSNR(restored, scan) > cv::PSNR(0.8 * scan, scan) + 6);
  CHECK(cv::mean(restored(stroke))[0] < 100);
}

}  // namespace
}  // namespace inkmend
