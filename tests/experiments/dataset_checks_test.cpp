// The checks of a set. Expected values are SciPy's and scikit-learn's, on the same numbers.
#include "experiments/checks/dataset_checks.h"

#include <opencv2/imgproc.hpp>

#include "data/forms/synthesis/form_file.h"
#include "tests/experiments/small_form.h"

namespace inkmend {
namespace {

doctest::Approx closely(double value) { return doctest::Approx(value).epsilon(1e-7); }

std::vector<double> wave(int count, double rate, double offset = 0) {
  std::vector<double> values(count);
  for (int i = 0; i < count; ++i) values[i] = std::sin(rate * i * i) + offset;
  return values;
}

TEST_CASE("checks: KL and the energy test are SciPy's") {
  const std::vector<double> a = wave(60, 0.37), b = wave(15, 0.91, 0.3);
  const Bins bins{*std::min_element(a.begin(), a.end()), *std::max_element(b.begin(), b.end()), 20};
  CHECK(bins.tally(a) == std::vector{6, 1, 4, 3, 2, 3, 2, 4, 4, 3, 2, 1, 3, 3, 3, 4, 5, 7, 0, 0});
  CHECK(kl_divergence(bins.tally(a), bins.tally(b)) == closely(0.4334747458340142));
  CHECK(energy_test(a, b, 1, 1).distance == closely(0.39900590006690845));

  // With ties. All 1,287 permutations give p = 0.04196.
  const std::vector<double> low{1, 2, 2, 3, 5, 5, 8, 9}, high{5, 8, 9, 9, 12};
  CHECK(energy_test(low, high, 1, 1).distance == closely(1.9541622245862806));
  double sum = 0;
  for (int seed = 0; seed < 200; ++seed) sum += energy_test(low, high, 9999, seed).p_value;
  CHECK(std::abs(sum / 200 - 0.04196) < 0.0015);
  CHECK(energy_test(low, high, 9999, 7).p_value == energy_test(high, low, 9999, 7).p_value);
  CHECK(energy_test(low, low, 9999, 7).p_value == 1);
}

cv::Mat1d correlated_row(int i) {
  cv::Mat1d row(1, 7);
  for (int j = 0; j < row.cols; ++j) {
    row(j) = (j + 1) * (std::sin(0.37 * i * i) * (j % 3) + std::sin((j + 1) * 0.61 * i * i + j)) + 10 * j;
  }
  return row;
}

TEST_CASE("checks: the region is scikit-learn's, and its bound the published one") {
  cv::Mat1d sample;
  for (int i = 0; i < 50; ++i) sample.push_back(correlated_row(i));
  const DenseRegion region(sample, 4, 0.95);
  CHECK(region.limit() == closely(9.487729036781154));
  CHECK(region.shrinkage() == closely(0.21590875228083514));
  CHECK(region.explained(0) == closely(0.43371592));
  CHECK(region.explained(3) == closely(0.12213381));
  const Placed near = region.place(correlated_row(50));
  CHECK(near.squared_distance == closely(8.49181222));
  CHECK(near.inside);
  cv::Mat1d odd = correlated_row(51);
  odd(2) += 30;
  const Placed far = region.place(odd);
  CHECK(far.squared_distance == closely(18.68566127));
  CHECK(!far.inside);
  CHECK(std::max_element(far.parts.begin(), far.parts.end()) - far.parts.begin() == 2);

  const DenseRegion point(cv::Mat1d(30, 7, 5.0), 4, 0.95);
  CHECK(point.place(cv::Mat1d(1, 7, 5.0)).squared_distance == 0);
  CHECK(!point.place(cv::Mat1d(1, 7, 6.0)).inside);

  CHECK(least_share(35, 37, 0.95) == closely(0.8180508816222507));
  CHECK(least_share(4, 4, 0.95) == closely(0.3976353643835142));
  CHECK(least_share(0, 4, 0.95) == 0);
}

std::vector<SurveyedDocument> drawn_set(uint64_t seed, int count, const ChainConfig& of_test = {}) {
  std::vector<SurveyedDocument> documents;
  for (const Split split : kSplits) {
    for (int i = 0; i < split_size(count, split, 1); ++i) {
      const ChainConfig chain = split == Split::kTest ? of_test : ChainConfig();
      documents.push_back({"", split, draw_degradation(chain, page_seed(seed, split, i)).steps});
    }
  }
  return documents;
}

Arguments flagged_in(const std::vector<SurveyedDocument>& documents) {
  Arguments names;
  for (const SplitTest& test : check_splits(documents).tests) {
    if (!test.flagged()) continue;
    names.push_back(test.parameter + (test.of_values ? " values " : " frequency ") +
                    std::string(split_name(test.other)));
  }
  return names;
}

TEST_CASE("checks: a skewed split is flagged, by its cause alone") {
  ChainConfig skewed;
  skewed.noise.low = 15;
  skewed.blur.probability = 0.3;
  const std::vector<SurveyedDocument> documents = drawn_set(1, 2000, skewed);
  CHECK(flagged_in(documents) == Arguments{"blur frequency test", "noise values test"});
  const DatasetChecks checks{"a<b>.h5", check_splits(documents)};
  check_mentions(to_html(checks), {"Skewed: noise differs between train and test", "a&lt;b&gt;.h5"});
  CHECK(count_of(to_json_text(checks), "\"flagged\": true") == 2);

  ChainConfig without;
  without.rotation.probability = 0;
  CHECK(flagged_in(drawn_set(1, 100, without)) == Arguments{"rotation frequency test"});
}

TEST_CASE("checks: honest sets are rarely flagged, however small") {
  int flagged = 0;
  for (int seed = 0; seed < 100; ++seed) flagged += flagged_in(drawn_set(seed, 3 + 3 * seed)).empty() ? 0 : 1;
  CHECK(flagged <= 3);
}

TEST_CASE("checks: alignment has NumPy's quartiles, of the documents that aligned") {
  std::vector<SurveyedDocument> documents{{.split = Split::kVal, .refusal = "empty", .inliers = 1000}};
  for (const double inliers : {3, 1, 4, 1, 5, 9}) documents.push_back({.inliers = inliers});
  const std::vector<AlignmentChecks> all = check_alignment(documents);
  CHECK(std::array{all[0].documents, all[0].aligned, all[2].documents, all[2].aligned} == std::array{7, 6, 1, 0});
  CHECK(std::array{all[0].inliers.lower, all[0].inliers.median, all[0].inliers.upper} == std::array{1.5, 3.5, 4.75});
}

TEST_CASE("checks: each page statistic follows its own cause") {
  enum Statistic { kMean, kContrast, kInk, kSharpness, kNoise, kEntropy, kEdges };
  cv::Mat page(500, 500, CV_8U, 200);
  for (int x = 35; x < 470; x += 40) page.colRange(x, x + 4) = 40;
  const PageStatistics plain = page_statistics(page);
  const double ink = 11 * 4 / 480.0;
  CHECK(plain[kMean] == closely(200 - 160 * ink));
  CHECK(plain[kContrast] == closely(160 * std::sqrt(ink * (1 - ink))));
  CHECK(plain[kEntropy] == closely(-ink * std::log2(ink) - (1 - ink) * std::log2(1 - ink)));
  CHECK(plain[kEdges] == closely(ink / 2));
  CHECK(plain[kNoise] == 0);

  cv::Mat noise(page.size(), CV_16S), noisy, soft, shaded = page.clone();
  cv::RNG(1).fill(noise, cv::RNG::NORMAL, 0, 10);
  cv::add(page, noise, noisy, {}, CV_8U);
  CHECK(std::abs(page_statistics(noisy)[kNoise] - 10) < 0.5);
  CHECK(std::abs(page_statistics(noisy)[kSharpness] / plain[kSharpness] - 1) < 0.1);
  cv::GaussianBlur(page, soft, {}, 2);
  CHECK(page_statistics(soft)[kSharpness] < 0.8 * plain[kSharpness]);
  shaded.rowRange(0, 250) *= 0.5;
  CHECK(plain[kInk] >= ink);
  CHECK(page_statistics(shaded)[kInk] < plain[kInk] + 0.04);
  CHECK(page_statistics(shaded, cv::Mat(shaded == page))[kMean] == closely(plain[kMean]));
}

TEST_CASE("checks: real scans of any size, turn and colour are compared, and the others named") {
  const SmallForm form;
  const fs::path set = form.folder / "set", real = form.folder / "real <ñ>", out = form.folder / "out";
  const Arguments synth{"synth", form.config, "data.count=24", "--out", set};
  check_mentions(refusal(synth + Arguments{"--real", real}), {"real <ñ>"});
  CHECK(!fs::exists(set));
  check_mentions(run_ok(synth).err, {"No split is flagged", "report.html"});
  const std::string plain = content_of(set / "checks/checks.json");
  CHECK(json_at(plain, "/alignment/0/documents") == "24");
  CHECK(json_at(plain, "/coverage") == "null");

  const cv::Mat own = load_form_file(set / "dataset.h5").train.at(0).degraded;
  cv::Mat large;
  cv::resize(own, large, {}, 2, 2, cv::INTER_CUBIC);
  cv::rotate(large, large, cv::ROTATE_90_CLOCKWISE);
  write_png(real / "1 own.png", own);
  write_png(real / "2 large/own.png", convert_colour(large, Colour::kRgb));
  write_png(real / "3 <b>.png", own * 0.3);
  write_png(real / "4 empty.png", cv::Mat(300, 500, CV_8U, 255));
  write_file(real / "5 cut.png", "\x89PNG");
  fs::copy_file(form.blank, real / "6 copy.png");
  write_file(real / "notes.txt", "no scan");

  check_mentions(run_ok({"synth", set / "dataset.h5", "--out", out, "--real", real}).err,
                 {"covers 2 of 3", "Outside: 3 <b>.png", "4 empty.png: the page is empty", "5 cut.png",
                  "6 copy.png: it is the blank"});
  const std::string json = content_of(out / "checks/checks.json"), html = content_of(out / "checks/report.html");
  const std::string cause = json_at(json, "/coverage/scans/2/cause");
  CHECK((cause == "\"mean\"" || cause == "\"contrast\""));  // the two that dimming changes
  CHECK(json_at(json, "/tests") == json_at(plain, "/tests"));
  for (const std::string name : {"mean", "contrast", "ink_share", "sharpness", "edge_density"}) {
    const auto of_scan = [&](const std::string& scan) {
      return std::stod(json_at(json, "/coverage/scans/" + scan + "/statistics/" + name));
    };
    CHECK_MESSAGE(std::abs(of_scan("1") / of_scan("0") - 1) < 0.1, name);
  }
  check_mentions(html, {"3 &lt;b&gt;.png", "<svg", "95% region"});
  CHECK(count_of(html, "notes.txt") + count_of(html, "nan") == 0);

  check_mentions(refusal({"synth", set / "dataset.h5", "--out", out, "--real", real / "4 empty.png"}), {"no scan"});
  check_mentions(run_ok({"synth", set / "../set/dataset.h5", "--out", out}).err, {"are kept"});
  CHECK(content_of(out / "checks/checks.json") == json);
  CHECK(content_of(out / "checks/report.html") == html);
  run_ok({"synth", form.config, "--out", out});  // another set
  CHECK(json_at(content_of(out / "checks/checks.json"), "/coverage") == "null");
  write_file(out / "checks/report.html", "mine");
  check_mentions(refusal({"synth", set / "dataset.h5", "--out", out}), {"report.html", "your own"});
  CHECK(content_of(out / "checks/report.html") == "mine");
  write_file(form.folder / "cut.h5", content_of(set / "dataset.h5").substr(0, 3000));
  check_mentions(refusal({"synth", form.folder / "cut.h5", "--out", set}), {"cut.h5", "make the set again"});
}

TEST_CASE("checks: manuscripts have their parameters tested and their pages compared, but no alignment") {
  const ScratchFolder folder;
  write_file(folder / "m.yaml", "data: {kind: manuscript, count: 20, width: 300, height: 120}");
  const Arguments synth{"synth", folder / "m.yaml", "--images", "--out"};
  run_ok(synth + Arguments{folder / "set"});
  const Arguments real{"--real", folder / "set/test/degraded"};
  run_ok(synth + Arguments{folder / "set"} + real);
  const std::string json = content_of(folder / "set/checks/checks.json");
  check_mentions(json_at(json, "/tests"), {"defocus_radius", "noise"});
  CHECK(json_at(json, "/alignment") == "[]");
  CHECK(json_at(json, "/coverage/compared") == "4");
  CHECK(json_at(json, "/coverage/scans/0/beyond_the_set") == "[]");
  check_mentions(refusal(synth + Arguments{folder / "few", "data.count=3"} + real), {"at least 20", "data.count"});
  CHECK(!fs::exists(folder / "few"));
  run_ok(synth + Arguments{folder / "few", "data.count=3"});
  check_mentions(refusal(Arguments{"synth", folder / "few/dataset.h5", "--out", folder / "late"} + real), {"has 3"});
  CHECK(fs::exists(folder / "late/checks/report.html"));
}

}  // namespace
}  // namespace inkmend
