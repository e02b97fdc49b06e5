#include <opencv2/core.hpp>

#include "data/files/atomic_file.h"
#include "data/pages/page_reader.h"
#include "data/pages/page_writer.h"
#include "nn/model_file.h"
#include "tests/experiments/support.h"

namespace inkmend {
namespace {

Arguments restoring(const Arguments& inputs, const fs::path& out) {
  return Arguments{"restore", "--model", finished_run(), "--out", out} + inputs;
}

cv::Mat write_noise(const fs::path& file, cv::Size size, int channels = 1) {
  cv::Mat page(size, CV_8UC(channels));
  cv::RNG(size.area()).fill(page, cv::RNG::UNIFORM, 0, 256);
  write_png(file, page, 200);
  return page;
}

// Three grey pages of 1×1 pixel, the value of each being the low byte of its own offset.
std::string three_page_tiff() {
  std::string bytes("II*\0\x08\0\0\0", 8);
  const auto put = [&](uint32_t value, size_t size) { bytes.append(reinterpret_cast<const char*>(&value), size); };
  for (int page = 0; page < 3; ++page) {
    const auto start = static_cast<uint32_t>(bytes.size());
    const std::vector<std::pair<uint32_t, uint32_t>> tags{{256, 1}, {257, 1},          {258, 8},
                                                          {262, 1}, {273, start + 58}, {279, 1}};
    put(tags.size(), 2);
    for (const auto& [tag, value] : tags) {
      put(tag, 2);
      put(3, 2);
      put(1, 4);
      put(value, 4);
    }
    put(page < 2 ? start + 78 : 0, 4);
  }
  return bytes;
}

TEST_CASE("restore: pages of any size keep their size, resolution and place in the folder") {
  const ScratchFolder folder;
  const std::vector<cv::Size> sizes{{1, 1}, {301, 300}, {1, 90}, {33, 2}, {31, 31}, {32, 32}, {7, 40}, {1, 1}};
  const auto name = [](size_t i) { return fs::path("año 1") / ("[p," + std::to_string(i) + "].png"); };
  for (size_t i = 0; i < sizes.size(); ++i) write_noise(folder / "in" / name(i), sizes[i], i % 2 ? 1 : 3);
  write_file(folder / "in/Thumbs.db", "not a page");
  for (const Arguments& tile : {Arguments{}, Arguments{"--tile", "0"}, Arguments{"--tile", "64"}}) {
    fs::remove_all(folder / "out");
    CHECK(count_of(run_ok(restoring({folder / "in"}, folder / "out") + tile).out, "\n") == 8);
    for (size_t i = 0; i < sizes.size(); ++i) {
      const Page page = read_page(folder / "out" / name(i), Colour::kAsStored);
      CHECK(page.pixels.size() == sizes[i]);
      CHECK(std::abs(page.dpi - 200) < 0.1);
    }
  }
  // What was restored before a page must not matter.
  run_ok(restoring({folder / "in" / name(6), "--tile", "64"}, folder / "alone"));
  CHECK(content_of(folder / "alone" / name(6).filename()) == content_of(folder / "out" / name(6)));
  check_mentions(refusal(restoring({folder / "in", "--tile", "30"}, folder / "out")), {"--tile", "multiple of 4"});
}

TEST_CASE("restore: a trained network leaves no seam of 0.01 on a flat page") {
  constexpr int kMargin = 16, kPeriod = 4;  // of the page's own border, and of the pattern that upsampling leaves
  const ScratchFolder folder;
  write_png(folder / "flat.png", cv::Mat(300, 500, CV_8U, 200));
  run_ok(restoring({folder / "flat.png", "--tile", "128"}, folder / "out"));
  const cv::Mat page = read_page(folder / "out/flat.png", Colour::kGrey).pixels;
  const cv::Rect inner(kMargin, kMargin, page.cols - 2 * kMargin, page.rows - 2 * kMargin);
  for (const cv::Point step : {cv::Point(kPeriod, 0), cv::Point(0, kPeriod)}) {
    CHECK(cv::norm(page(inner), page(inner + step), cv::NORM_INF) / 255 < 0.01);
  }
}

TEST_CASE("restore: A4 at 600 dpi stays within 2 GiB") {
  const ScratchFolder folder;
  write_png(folder / "a4.png", cv::Mat(7016, 4960, CV_8U, 230));
  ModelFile model = read_model_file(finished_run() / "model.safetensors");
  model.description->patch = 256;  // the default of train, and so the tile that restore takes by itself
  write_file_by_stream(folder / "model.safetensors", [&](std::ostream& out) { write_model_file(out, model); });
  const Outcome outcome =
      run_ok({"restore", folder / "a4.png", "--model", folder.path(), "--device", "cpu", "--out", folder / "out"});
  CHECK(outcome.peak_bytes < int64_t{2} << 30);
  CHECK(read_page(folder / "out/a4.png", Colour::kGrey).pixels.size() == cv::Size(4960, 7016));
}

TEST_CASE("restore: each page of a file gets a result, and colliding names are refused before any is written") {
  const ScratchFolder folder;
  write_file(folder / "scan.tif", three_page_tiff());
  write_noise(folder / "scan-2.png", {8, 8});
  check_mentions(refusal(restoring({folder / "scan.tif", folder / "scan-2.png"}, folder / "out")),
                 {"page 2 of", "scan.tif", "scan-2.png"});
  CHECK_FALSE(fs::exists(folder / "out"));
  run_ok(restoring({folder / "scan.tif", folder / "scan.tif"}, folder / "out"));
  for (const char* name : {"scan.png", "scan-2.png", "scan-3.png"}) CHECK(fs::exists(folder / "out" / name));
}

TEST_CASE("restore: replaces its own earlier results, and no other page") {
  const ScratchFolder folder;
  write_noise(folder / "in/a.png", {8, 8});
  write_noise(folder / "clean/a.png", {9, 9});
  const std::string clean = content_of(folder / "clean/a.png");
  check_mentions(refusal(restoring({folder / "in"}, folder / "clean")), {"clean/a.png", "not an earlier result"});
  CHECK(content_of(folder / "clean/a.png") == clean);

  run_ok(restoring({folder / "clean"}, folder / "out"));
  const std::string earlier = content_of(folder / "out/a.png");
  run_ok(restoring({folder / "in"}, folder / "out"));
  CHECK(content_of(folder / "out/a.png") != earlier);
}

TEST_CASE("restore: goes on past bad inputs, and fails at the end naming each") {
  const ScratchFolder folder;
  for (const char* name : {"a.png", "cut.png", "z.png"}) write_noise(folder / "in" / name, {60, 60});
  write_file(folder / "in/cut.png", content_of(folder / "in/a.png").substr(0, 2000));
  write_file(folder / "in/empty.jpg", "");
  check_mentions(refusal(restoring({folder / "missing.png", folder / "in"}, folder / "out")),
                 {"restored 2 pages", "missing.png", "cut.png", "empty.jpg"});
  CHECK(content_of(folder / "out/a.png") == content_of(folder / "out/z.png"));
  CHECK_FALSE(fs::exists(folder / "out/cut.png"));
}

TEST_CASE("restore: a run that has not finished is named as such") {
  const ScratchFolder run;
  fs::copy(finished_run() / "run.json", run.path());
  check_mentions(refusal({"restore", "page.png", "--model", run.path(), "--out", run / "out"}),
                 {run.path(), "holds no model.safetensors", "train command"});
}

TEST_CASE("restore: weights made elsewhere need a config that fits them") {
  const ScratchFolder folder;
  write_noise(folder / "a.png", {50, 40});
  run_ok(restoring({folder / "a.png"}, folder / "described"));
  const fs::path bare = folder / "bare.safetensors";
  write_file_by_stream(bare, [](std::ostream& out) {
    write_model_file(out, {read_model_file(finished_run() / "model.safetensors").weights, {}});
  });
  const Arguments restore{"restore", folder / "a.png", "--model", bare, "--out", folder / "out"};
  check_mentions(refusal(restore), {bare, "--config"});
  check_mentions(refusal(restore + Arguments{"--config", shipped_config("demo.yaml")}), {bare, "does not fit"});
  write_file(folder / "form.yaml", "model: {name: hybrid}");
  check_mentions(refusal(restore + Arguments{"--config", folder / "form.yaml"}), {bare, "--form"});
  run_ok(restore + Arguments{"--config", finished_run() / "config.yaml"});
  CHECK(content_of(folder / "out/a.png") == content_of(folder / "described/a.png"));
}

}  // namespace
}  // namespace inkmend
