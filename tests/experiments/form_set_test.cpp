// Sets of made-up forms: their config, `synth`, and loading them.
#include <opencv2/core.hpp>

#include "data/files/atomic_file.h"
#include "data/forms/synthesis/form_file.h"
#include "data/pages/page_writer.h"
#include "experiments/datasets/dataset.h"
#include "experiments/restoration/form_job.h"
#include "tests/experiments/small_form.h"
#include "tests/support/page_checks.h"

namespace inkmend {
namespace {

TEST_CASE("form set: the keys, and OCR that suits forms unless told otherwise") {
  const auto config_with = [](const Arguments& overrides) {
    return parse_config("data: {kind: form}", "a.yaml", overrides);
  };
  const Config plain = config_with({});
  CHECK(plain.data.form.count == 2000);
  CHECK(plain.data.form.marks + plain.data.form.handwriting == 0);
  CHECK(plain.ocr.engine.language == "spa");
  CHECK(plain.ocr.engine.dpi == 200);
  CHECK(plain.ocr.fold);

  const Config own = config_with({"data.dpi=150", "ocr.language=eng", "ocr.fold=no", "data.blur.range=[0.1,0.3]"});
  CHECK(own.ocr.engine.dpi == 150);
  CHECK(own.ocr.engine.language == "eng");
  CHECK(!own.ocr.fold);
  CHECK(own.data.form.chain.blur.high == 0.3);
  CHECK(to_yaml(parse_config(to_yaml(own), "b.yaml")) == to_yaml(own));
  check_refused([&] { config_with({"data.noise.probability=2"}); }, {"data.noise.probability", "at most 1"});
  check_refused([&] { config_with({"data.scale.range=1"}); }, {"data.scale.range", "2 numbers"});
  check_refused([&] { config_with({"data.count=2"}); }, {"data.count", "at least 3"});
}

TEST_CASE("form set: synth writes it, and each record makes its document again, byte for byte") {
  const SmallForm form;
  const fs::path set = form.folder / "set", again = form.folder / "again";
  check_mentions(run_ok({"synth", form.config, "--out", set, "--images"}).err,
                 {"4 of 4 documents aligned", "inlier ratio"});
  CHECK(read_page(set / "form/mask-1.png", Colour::kAsStored).pixels.size() == cv::Size(520, 340));
  CHECK(!fs::exists(set / "form/blank.pdf"));

  const fs::path record = set / "records/test-0001.json";
  run_ok({"synth", record, "--out", again});
  CHECK(content_of(again / "records/test-0001.json") == content_of(record));
  for (const std::string page : {"clean/test-0001.png", "scans/test-0001.png", "degraded/test-0001.png"}) {
    CHECK(!content_of(again / page).empty());
    CHECK(content_of(again / page) == content_of(set / "test" / page));
  }

  const PairSet pairs = load_dataset(form.read(), set);
  CHECK(std::array{pairs.train.size(), pairs.val.size(), pairs.test.size()} == std::array<size_t, 3>{2, 1, 1});
  const PagePair& pair = pairs.test.at(0);
  CHECK(same_pixels(pair.degraded, read_page(again / "degraded/test-0001.png", Colour::kGrey).pixels));
  CHECK(same_pixels(pair.clean, read_page(again / "clean/test-0001.png", Colour::kGrey).pixels));
  CHECK(same_pixels(pair.form.value().blank, unpack_form(pairs.packed_form).pages[0].blank));
  CHECK(count_of(pair.text.value(), "\n") == std::ssize(pair.form.value().boxes));
  check_refused([&] { load_dataset(form.read({"data.blur.probability=0"}), set); }, {"dataset.h5", "other data keys"});

  // The record rules, not the seed. This one is saved as some editors do, and its blank has moved.
  DocumentRecord edited = parse_record(content_of(record));
  edited.values.clear();
  edited.marks.clear();
  edited.degradation.steps.clear();
  write_file(form.folder / "edited.json", "\xEF\xBB\xBF" + to_json_text(edited, {}));
  fs::rename(form.blank, form.folder / "moved.png");
  const Arguments remake{"synth", form.folder / "edited.json", "--out", again};
  check_mentions(refusal(remake), {"edited.json", "en blanco ñ.png"});
  run_ok(remake + Arguments{"data.form=" + (form.folder / "moved.png").string()});
  CHECK(same_pixels(read_page(again / "scans/test-0001.png", Colour::kGrey).pixels, pair.form.value().blank));
}

TEST_CASE("form set: its bytes do not depend on the threads, and loading makes nothing else") {
  const SmallForm form;
  for (const int threads : {1, 3}) {
    const ThreadCount limit(threads);
    load_dataset(form.read(), form.folder / std::to_string(threads));
  }
  CHECK(content_of(form.folder / "1/dataset.h5") == content_of(form.folder / "3/dataset.h5"));
  for (const fs::path& file : fs::directory_iterator(form.folder / "1"))
    check_mentions(file.filename(), {"dataset.h5"});
}

TEST_CASE("form set: with even light, training sees what restoring shows the network") {
  const SmallForm form;
  const Arguments shaded{"data.shadow.probability=1"};
  const PairSet stored = load_dataset(form.read(shaded), form.folder / "set");
  const PairSet even = load_dataset(form.read(shaded + Arguments{"data.even_light=true"}), form.folder / "set");
  const auto shown = [](const PagePair& page) {
    return form_job({page.degraded, page.form.value().blank, page.form.value().mask, page.dpi}, {}).input;
  };
  CHECK(same_pixels(even.train.at(0).degraded, shown(stored.train.at(0))));
  CHECK(same_pixels(even.val.at(0).degraded, shown(stored.val.at(0))));
  CHECK(!same_pixels(even.train[0].degraded, stored.train[0].degraded));
  CHECK(same_pixels(even.test.at(0).degraded, stored.test.at(0).degraded));
  const Config on_val = form.read(shaded + Arguments{"data.even_light=true", "test.split=val"});
  CHECK(same_pixels(load_dataset(on_val, form.folder / "set").test.at(0).degraded, stored.val[0].degraded));
}

TEST_CASE("form set: documents that do not align are named, and left out of the pairs") {
  const SmallForm form;
  const fs::path set = form.folder / "set";
  const Arguments half_white{"data.count=10", "data.brightness.probability=0.4", "data.brightness.range=[255,255]",
                             "data.contrast.range=[0.5,0.5]", "data.contrast.probability=1"};
  const std::string said = run_ok(Arguments{"synth", form.config, "--out", set, "--images"} + half_white).err;
  const AlignmentSummary summary = summarise_alignment(set / "dataset.h5");
  REQUIRE(summary.aligned > 0);
  REQUIRE(summary.aligned < 10);
  check_mentions(said, summary.refusals + Arguments{std::to_string(summary.aligned) + " of 10"});
  const PairSet pairs = load_form_file(set / "dataset.h5");
  CHECK(std::ssize(pairs.train) + std::ssize(pairs.val) + std::ssize(pairs.test) == summary.aligned);
  for (int i = 1; i <= 8; ++i) {
    const std::string name = "train-000" + std::to_string(i);
    CHECK(fs::exists(set / "train/scans" / (name + ".png")));
    CHECK(fs::exists(set / "train/degraded" / (name + ".png")) == (count_of(said, name) == 0));
  }
  const Config all_white = form.read(half_white + Arguments{"data.count=3", "data.brightness.probability=1"});
  check_refused([&] { load_dataset(all_white, form.folder / "white"); }, {"no training document aligned"});
}

TEST_CASE("form set: one that memory cannot hold is refused before it is made") {
  const ScratchFolder folder;
  const Config huge = parse_config("data: {kind: form, dpi: 400, count: 100000}", "a.yaml");
  check_refused([&] { load_dataset(huge, folder / "run"); }, {"data.count", "2992.0 GB", "data.dpi"});
  check_refused([&] { load_dataset(huge, folder / "run", 2); }, {"5984.0 GB", "ranks"});
  CHECK(!fs::exists(folder / "run"));
}

TEST_CASE("form set: synth gives out the project's own blank, and spares someone's own folders") {
  const ScratchFolder folder;
  write_file(folder / "own.yaml", "data: {kind: form, dpi: 100, count: 3}");
  run_ok({"synth", folder / "own.yaml", "--out", folder / "set"});
  CHECK(content_of(folder / "set/form/blank.pdf") == registration_form_pdf());
  write_file(folder / "mine/form/blank.pdf", "mine");
  check_mentions(refusal({"synth", folder / "own.yaml", "--out", folder / "mine"}), {"mine", "form"});
  CHECK(content_of(folder / "mine/form/blank.pdf") == "mine");
}

}  // namespace
}  // namespace inkmend
