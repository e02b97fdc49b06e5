#include "data/files/atomic_file.h"
#include "data/pages/page_reader.h"
#include "data/pages/page_writer.h"
#include "tests/experiments/support.h"
#include "tests/support/form_scans.h"

namespace inkmend {
namespace {

TEST_CASE("align: writes the pages that fit, names those that do not, and then fails") {
  const ScratchFolder folder;
  const cv::Mat blank = draw_blank(0);
  cv::RNG random(1);
  write_png(folder / "blank.png", blank, 200);
  write_png(folder / "scans/año 1.png", scan_of(blank, {}, random).pixels);
  write_png(folder / "scans/back.png", cv::Mat(300, 200, CV_8U, 250));
  write_file(folder / "cut.png", "\x89PNG");
  const Arguments aligning{"align", "--form", folder / "blank.png", "--out", folder / "out"};

  const Outcome mixed = run(aligning + Arguments{folder / "scans", folder / "cut.png", "--json"});
  CHECK(mixed.status == 1);
  check_mentions(mixed.err, {"aligned 1 page, but 2 failed", "back.png: the page is empty", "cut.png"});
  CHECK(json_at(mixed.out, "/scans/0/page") == "1");
  CHECK(std::stoi(json_at(mixed.out, "/scans/0/inliers")) > 100);
  CHECK(std::stod(json_at(mixed.out, "/scans/0/correlation")) > 0.95);
  check_mentions(json_at(mixed.out, "/scans/1/error"), {"empty"});
  check_mentions(json_at(mixed.out, "/scans/2/error"), {"cut.png"});
  CHECK(!fs::exists(folder / "out/back.png"));
  CHECK(cv::PSNR(read_page(folder / "out/año 1.png", Colour::kGrey).pixels, blank) > 25);

  const Outcome again = run_ok(aligning + Arguments{folder / "scans/año 1.png", "--dpi", "100"});
  check_mentions(again.out, {"page  matches  inliers  ratio  correlation", "out/año 1.png"});
  const Page smaller = read_page(folder / "out/año 1.png", Colour::kGrey);
  CHECK(smaller.pixels.size() == cv::Size(850, 1100));
  CHECK(cvRound(smaller.dpi) == 100);

  check_mentions(refusal({"align", folder / "scans", "--form", finished_run(), "--out", folder / "out"}),
                 {"carries no blank form"});
}

}  // namespace
}  // namespace inkmend
