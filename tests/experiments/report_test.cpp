#include "data/files/atomic_file.h"
#include "experiments/report/plot.h"
#include "experiments/scoring/results.h"
#include "tests/experiments/support.h"

namespace inkmend {
namespace {

Reading reading(const std::string& read, const std::string& reference) { return {read, score_text(read, reference)}; }

ScoreSheet three_pages() {
  return {
      {"a",
       {.psnr = 10, .ssim = 0.5, .f_measure = {}, .drd = {}, .drd_paper = {}, .bf1 = {}, .cldice = {}},
       reading("ab", ""),
       reading("", "")},
      {"b", {20, 0.5, {}, {}, {}, {}, {}}, reading("abcdefghij", "abcdefghij"), reading("abcdefghix", "abcdefghij")},
      {"not UTF-8 \xE9"}};
}

TEST_CASE("results: means leave out pages without the measure and say so; error rates are summed edits over length") {
  const std::string json = to_json_text(three_pages());
  CHECK(json_at(json, "/pages") == "3");
  CHECK(json_at(json, "/psnr") == "15.0");
  CHECK(json_at(json, "/left_out/psnr") == "1");
  CHECK(json_at(json, "/drd") == "null");
  CHECK(json_at(json, "/cer") == "0.2");
  CHECK(json_at(json, "/edits/cer/insertions") == "2");
  CHECK(json_at(json, "/floor/cer") == "0.1");
  const Results results{.model = "unet", .device = "cpu", .input = three_pages(), .restored = three_pages()};
  check_mentions(to_plain_text(tabulate(results)), {"15.000 ± 7.071", "psnr of input: 1 page left out: identical",
                                                    "0.2000 (S 0, I 2, D 0)", "0.1000 (S 1, I 0, D 0)"});
}

TEST_CASE("results: the file reads back, and is refused by name when cut, foreign or newer") {
  const ScratchFolder folder;
  const fs::path file = folder / "results.json";
  const Results results{.model = "unet", .device = "cpu", .input = {{"a"}}, .restored = three_pages()};
  write_results(file, results);
  CHECK(to_json_text(read_results(file).restored) == to_json_text(results.restored));
  for (const std::string& bad :
       Arguments{content_of(file).substr(0, 200), "[]", R"({"format": "other", "format_version": 1})"}) {
    write_file(file, bad);
    check_mentions(error_of([&] { read_results(file); }), {file, "cut short"});
  }
  write_file(file, R"({"format": "inkmend-results", "format_version": 2})");
  check_mentions(error_of([&] { read_results(file); }), {file, "newer"});
}

TEST_CASE("plot: one point, a flat curve and a loss of zero all give finite coordinates") {
  for (const auto& points :
       std::vector<std::vector<PlotPoint>>{{}, {{1, 0.5}}, {{1, 2}, {9, 2}}, {{1, 0}}, {{1, 1e-30}, {1e7, 1e30}}}) {
    const std::string svg =
        to_svg({.x = {"step", Scale::kCount}, .y = {"loss", Scale::kLog}, .series = {{"a<b", points}}});
    CHECK(count_of(svg, "nan") + count_of(svg, "inf") == 0);
    CHECK(count_of(svg, "<text") >= 6);
    check_mentions(svg, {"a&lt;b"});
  }
}

TEST_CASE("plot: the labels of levels at one height stand side by side") {
  Plot plot;
  plot.levels = {{"first", 1}, {"far", 9}, {"second", 1.01}};
  const std::string svg = to_svg(plot);
  const auto right_end_of = [&](const std::string& label) {
    return std::stod(svg.substr(svg.rfind(" x=", svg.find(">" + label + "<")) + 4));
  };
  CHECK(right_end_of("far") == right_end_of("first"));
  CHECK(right_end_of("second") < right_end_of("first") - 5 * 6);
}

}  // namespace
}  // namespace inkmend
