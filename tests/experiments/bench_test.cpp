#include <fstream>

#include "bench/roofline.h"
#include "tests/experiments/support.h"

namespace inkmend {

TEST_CASE("bench times a kernel, a step and a page; its file then gives a table, a roofline and a comparison") {
  const ScratchFolder folder;
  const std::string saved = folder / "résultats 1.json", page = folder / "new" / "roofline.html";
  const std::string json =
      run_ok({"bench", "kernel/ssim/", "step/hybrid", "page/unet", "--shape", "1x90x70x1", "--batch", "1", "--patch",
              "32", "--page", "50x20", "--ms", "0", "--profile", "--device", "cpu", "--json"})
          .out;
  CHECK(json_at(json, "/format") == "\"inkmend-bench\"");
  CHECK(json_at(json, "/failures") == "[]");
  CHECK(json_at(json, "/rows/1/name") == "\"kernel/ssim/1x90x70x1/backward\"");
  CHECK(std::stod(json_at(json, "/rows/1/median_ms")) > 0);
  std::ofstream(saved) << json;

  check_mentions(run_ok({"bench", "--load", saved, "--html", page}).out,
                 {"step/hybrid/1x32x32/layer/enc.0/backward", "step/hybrid/1x32x32/kernel/conv", "page/unet/50x20"});
  check_mentions(content_of(page), {"<svg", "<title>kernel/ssim/1x90x70x1/forward: ", "matrix peak"});
  CHECK(count_of(content_of(page), "http") == 0);
  check_mentions(run_ok({"bench", "ssim", "--load", saved, "--compare", saved}).out,
                 {"0 faster, 0 slower, 2 the same"});
  for (const char* option : {"--load", "--compare"})
    check_mentions(refusal({"bench", "ssim", option, saved, "--html", saved}), {"another name"});
  CHECK(content_of(saved) == json);
}

TEST_CASE("bench lists counts without running, and refuses what it cannot run") {
  check_mentions(run_ok({"bench", "--list", "--shape", "8x2048x2048x1", "masked_l1", "step/"}).out,
                 {"kernel/masked_l1/8x2048x2048x1/forward", " 403 ", "step/docrestormer/"});
  const std::string one_row = run_ok({"bench", "--list", "--shape", "1x16x16x1", "kernel/ssim/1x16x16x1/backward"}).out;
  CHECK(count_of(one_row, "kernel/") == 1);
  check_mentions(one_row, {"/backward"});
  check_mentions(refusal({"bench", "step/hybrid", "--batch", "16384", "--patch", "8192"}), {"2^26"});
  check_mentions(refusal({"bench", "nothing"}), {"nothing", "--list"});
  check_mentions(refusal({"bench", "group_norm", "--shape", "1x4x4x12"}), {"multiple of 8"});
  check_mentions(refusal({"bench", "ssim", "--shape", "1x10x40x1"}), {"at least 11"});
  check_mentions(refusal({"bench", "gelu", "--shape", "9999x99999x99999x8"}), {"2^28"});
  check_mentions(refusal({"bench", "step/hybrid", "--patch", "100"}), {"--patch", "16"});
  check_mentions(refusal({"bench", "--batch", "0"}), {"--batch"});
  check_mentions(refusal({"bench", "--page", "99999x99999"}), {"--page"});
  check_mentions(refusal({"bench", "ladder/", "--device", "cpu"}), {"ladder"});
  check_mentions(refusal({"bench", "--compare", "missing.json"}), {"missing.json"});
}

TEST_CASE("the roofline places a row by its rates, and keeps names as text") {
  const bench::Results results{.device = "<b>",
                               .peaks = {1e10, 2e11, 5e10},
                               .rows = {{"<script>", {1, 1000000, 10000000, 0}, bench::Timing::of({1})}}};
  const std::string html = bench::roofline_html(results);
  CHECK(count_of(html, "<script>") + count_of(html, "<b>") == 0);
  // 10 FLOPs a byte on an axis from 1 to 100, and 10 GFLOP/s on one from 1 to 1,000.
  check_mentions(html, {R"(<circle cx="400.0" cy="280.0")", "&lt;script&gt;"});
}

}  // namespace inkmend
