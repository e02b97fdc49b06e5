#include <fmt/core.h>
#include <sys/wait.h>

#include <opencv2/core.hpp>

#include "data/pages/page_writer.h"
#include "tests/experiments/support.h"

namespace inkmend {
namespace {

TEST_CASE("cli: each command has help with an example, and mistakes point to it") {
  check_mentions(run_ok({"--version"}).out, {"inkmend 0."});
  const std::string overview = run_ok({"--help"}).out;
  for (const std::string command : {"train", "restore", "align", "eval", "synth", "doctor"}) {
    check_mentions(overview, {"  inkmend " + command});
    check_mentions(run_ok({command, "--help"}).out, {"Example:\n  inkmend " + command});
  }
  check_mentions(refusal({}), {"train"});
  check_mentions(refusal({"trian"}), {"trian", "--help"});
  check_mentions(refusal({"train", "a.yaml"}), {"--out", "inkmend train --help"});
  check_mentions(refusal({"train", "a.yaml", "--out", ""}), {"--out", "empty"});
  check_mentions(refusal({"doctor", "--device", "tpu"}), {"--device", "cuda"});
}

TEST_CASE("cli: a path in brackets is a path, and so is one named as a command") {
  const ScratchFolder folder;
  check_mentions(refusal({"restore", "[a,b]", "synth", "--model", finished_run(), "--out", folder / "out", "[1]"}),
                 {"3 failed", "cannot read [a,b]:", "cannot read [1]:"});
}

TEST_CASE("ending: output that a full disk loses is a failure, be it flushed early or longer than a buffer") {
  const ScratchFolder folder;
  for (int i = 0; i < 40; ++i) write_png(folder / fmt::format("pages/{}.png", i), cv::Mat::zeros(16, 16, CV_8U));
  for (const char* arguments : {"bench --list --device cpu", "eval pages pages --json", "--version"}) {
    const std::string command =
        fmt::format("cd '{}' && '{}' {} >/dev/full 2>err", folder.path().string(), INKMEND_PROGRAM, arguments);
    const int status = std::system(command.c_str());
    CHECK(WEXITSTATUS(status) == 1);
    check_mentions(content_of(folder / "err"), {"standard output cannot be written"});
  }
}

TEST_CASE("doctor: lists the libraries and passes its self-check") {
  check_mentions(run_ok({"doctor"}).out, {"OpenCV", "OCR languages", "GPU", "passed on cpu"});
}

TEST_CASE("eval: two files, as a table and as JSON") {
  const ScratchFolder folder;
  cv::Mat page(16, 16, CV_8U, 255);
  page(cv::Rect(3, 3, 2, 2)) = 0;
  write_png(folder / "clean.png", page);
  page.at<uint8_t>(3, 5) = 0;
  write_png(folder / "restored.png", page);
  const Arguments eval{"eval", folder / "restored.png", folder / "clean.png"};
  check_mentions(run_ok(eval).out, {"24.082", "0.8889", "0.808", "0.750"});
  const std::string json = run_ok(eval + Arguments{"--json"}).out;
  CHECK(json_at(json, "/pages") == "1");
  CHECK(std::stod(json_at(json, "/drd")) == doctest::Approx(0.80794));
  check_mentions(run_ok({"eval", folder / "clean.png", folder / "clean.png"}).out, {"1 page left out: identical"});
}

TEST_CASE("eval: --otsu scores the page as Otsu's threshold leaves it") {
  const ScratchFolder folder;
  cv::Mat clean(16, 16, CV_8U, 255), faded(16, 16, CV_8UC3, cv::Scalar(220, 210, 180));
  clean(cv::Rect(3, 3, 2, 2)) = 0;
  faded(cv::Rect(3, 3, 3, 1)) = cv::Scalar(150, 150, 140);
  faded(cv::Rect(3, 4, 2, 1)) = cv::Scalar(150, 150, 140);
  write_png(folder / "clean.png", clean);
  write_png(folder / "faded.png", faded);
  check_mentions(run_ok({"eval", folder / "faded.png", folder / "clean.png", "--otsu"}).out, {"24.082", "0.8889"});
}

TEST_CASE("eval: folders pair by name, and a missing partner or another size is named") {
  const ScratchFolder folder;
  for (const int name : {1, 2, 10})
    write_png(folder / "a" / (std::to_string(name) + ".png"), cv::Mat(16, 16, CV_8U, 100));
  for (const int name : {1, 3, 10})
    write_png(folder / "b" / (std::to_string(name) + ".png"), cv::Mat(16, 16, CV_8U, 110));
  const Arguments eval{"eval", folder / "a", folder / "b", "--json"};
  check_mentions(refusal(eval), {"2.png", "3.png"});
  fs::rename(folder / "b/3.png", folder / "b/2.png");
  const std::string json = run_ok(eval).out;
  CHECK(std::stod(json_at(json, "/psnr")) == doctest::Approx(28.1308));
  CHECK(json_at(json, "/per_page/2/name") == "\"10\"");
  write_png(folder / "b/2.png", cv::Mat(16, 17, CV_8U, 110));
  check_mentions(refusal(eval), {"2.png", "17"});
}

}  // namespace
}  // namespace inkmend
