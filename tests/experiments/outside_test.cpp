// Other programs: as children, as OCR engines and as measures.
#include <pthread.h>

#include <atomic>
#include <csignal>
#include <opencv2/imgproc.hpp>
#include <thread>

#include "experiments/datasets/dataset.h"
#include "experiments/process/child_process.h"
#include "experiments/scoring/added_measures.h"
#include "experiments/scoring/ocr.h"
#include "experiments/scoring/quantities.h"
#include "experiments/scoring/results.h"
#include "tests/experiments/small_form.h"

namespace inkmend {
namespace {

bool soon(const std::function<bool()>& holds) {
  for (int tries = 0; tries < 1000 && !holds(); ++tries) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return holds();
}

// A zombie has ended too.
bool has_ended(const std::string& id) {
  std::error_code gone;
  return soon([&] { return fs::read_symlink("/proc/" + std::to_string(std::stoi(id)) + "/exe", gone).empty(); });
}

cv::Mat page_saying(const std::string& text) {
  cv::Mat page(120, 900, CV_8U, 255);
  cv::putText(page, text, {20, 70}, cv::FONT_HERSHEY_DUPLEX, 1.5, 0, 2, cv::LINE_AA);
  return page;
}

// Two pages in folders with awkward names, and a script beside its config.
struct Desk {
  Desk() {
    for (const std::string name : {"a; $(b)", "ñ 2"}) {
      write_png(folder / "clean" / (name + ".png"), page_saying("Total 12345 in 67"));
      write_png(folder / "degraded" / (name + ".png"), page_saying("Total 12345 in 69"));
      write_png(folder / "out" / (name + ".png"), page_saying(name == "ñ 2" ? "Total 12845 in" : "Total 12345 in 67"));
      write_file(folder / "text" / (name + ".txt"), "Total 12345 in 67\n");
    }
  }

  Arguments eval(const std::string& config, const std::string& script = "") const {
    write_file(folder / "my configs/c.yaml", config);
    write_file(folder / "my configs/run.sh", "#!/bin/sh\n" + script + "\n");
    fs::permissions(folder / "my configs/run.sh", fs::perms::owner_all);
    return {"eval", folder / "out", folder / "clean", "--config", folder / "my configs/c.yaml"};
  }
  Arguments with_text() const { return {"--text", folder / "text", "--degraded", folder / "degraded"}; }

  ScratchFolder folder;
};

const std::string kScript = R"(measures.mine.command: [./run.sh, "{image}", "{clean}"])";

TEST_CASE("outside: a child gets its arguments, environment and output file, and tells how it ended") {
  const ScratchFolder folder;
  ChildProcess child(
      {{"sh", "-c", R"(echo "$A $0"; echo e >&2; exit 3)", "$HOME *"}, folder / "log", {}, {{"A", "b"}}});
  CHECK(child.wait().status == 3);
  CHECK(content_of(folder / "log") == "b $HOME *\ne\n");
  ChildProcess sleeper({{"sleep", "100"}, folder / "log"});
  CHECK_FALSE(sleeper.wait_for(0.01));
  sleeper.send(SIGTERM);
  CHECK(sleeper.wait().signal == SIGTERM);
  check_mentions(error_of([&] { ChildProcess({{"no-such-program"}, folder / "log"}); }), {"no-such-program"});
}

TEST_CASE("outside: threads start children without forking, also from a script without #!") {
  static std::atomic<int> forks = 0;
  pthread_atfork([] { ++forks; }, nullptr, nullptr);
  const ScratchFolder folder;
  write_file(folder / "bare", "exit $1");
  fs::permissions(folder / "bare", fs::perms::owner_all);
  std::array<int, 8> statuses{};
  std::vector<std::thread> threads;
  threads.reserve(statuses.size());
  for (int i = 0; i < std::ssize(statuses); ++i) {
    threads.emplace_back([&, i] {
      statuses[i] = ChildProcess({{"./bare", std::to_string(i)}, folder / "log", {}, {}, folder.path()}).wait().status;
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(statuses == std::array{0, 1, 2, 3, 4, 5, 6, 7});
  CHECK(forks == 0);
}

TEST_CASE("outside: an engine with {images} runs once at a time, and one image gets all its lines") {
  const ScratchFolder folder;
  const std::string script = "mkdir busy && sleep 0.1 && rmdir busy && echo a && echo b";
  const Ocr ocr({.command = {{"sh", "-c", script, "{images}"}, folder.path()}});
  const auto read = [&](std::string& text) {
    const std::string error = error_of([&] { text = ocr.read({page_saying("a")}, "page").at(0); });
    text += error;
  };
  std::string first, second;
  std::thread other(read, std::ref(first));
  read(second);
  other.join();
  CHECK(first == "a\nb\n");
  CHECK(second == first);
}

TEST_CASE("outside: an engine with {images} starts once for each version of a form") {
  const ScratchFolder folder;
  const std::string script = "echo $# >> calls; for file; do echo 1; done";
  const Scorer scorer(InkRule::kGlobal,
                      OcrSettings{.command = {{"sh", "-c", script, "sh", "{images}"}, folder.path()}});
  PagePair pair =
      load_dataset(load_config(shipped_config("papers/form-hybrid.yaml"), Arguments{"data.count=3", "data.dpi=100"}),
                   folder.path())
          .test.at(0);
  scorer.score(pair.clean, pair, scorer.score(pair));
  CHECK(count_of(content_of(folder / "calls"), "\n") == 3);
}

TEST_CASE("outside: the small files that a command names are part of its identity, and their place is not") {
  const ScratchFolder folder;
  const auto identity = [&](const std::string& place, const std::string& script, const std::string& settings) {
    write_file(folder / place / "m.sh", script);
    write_file(folder / place / "m.ini", settings);
    const OutsideCommand command{{"./m.sh", "--with=m.ini", ".", std::string(5000, 'x'), "{image}"}, folder / place};
    return scoring_identity({.outside = {{"m", {command}}}}, {});
  };
  const std::string first = identity("a", "echo 1", "");
  CHECK(identity("b", "echo 1", "") == first);
  CHECK(identity("b", "echo 2", "") != first);
  CHECK(identity("a", "echo 1", "x") != first);
}

TEST_CASE("outside: altered digits, and the tesseract program reads as the built-in one does") {
  const Desk desk;
  const Arguments json = desk.with_text() + Arguments{"--json"};
  const std::string built_in = run_ok(desk.eval("ocr.language: eng") + json).out;
  CHECK(json_at(built_in, "/digits") == R"({"altered":2,"replaced":1,"right_before":12})");
  CHECK(std::stod(json_at(built_in, "/altered_digits")) == doctest::Approx(2.0 / 12));
  const Arguments outside = desk.eval(R"(ocr:
  language: eng
  command: [tesseract, "{image}", stdout, -l, "{language}", --psm, "{psm}", --dpi, "{dpi}"])");
  CHECK(run_ok(outside + json).out == built_in);
  CHECK(count_of(run_ok(desk.eval("ocr.language: eng") + Arguments{"--text", desk.folder / "text"}).out, "digits") ==
        0);
  CHECK(to_json_text(from_json_text(built_in)) == built_in);
  const std::vector<Quantity> quantities = quantities_of(from_json_text(built_in));
  CHECK(quantities.back().name == "replaced_digits");
  CHECK(quantities.back().value() == 1.0 / 12);
  check_mentions(refusal(desk.eval(R"(ocr.command: ["false", "{image}"])") + json),
                 {"ocr.command", "a; $(b)", "status 1"});
}

TEST_CASE("outside: a measure gets one page or many") {
  const Desk desk;
  const std::string same = R"(cmp -s "$1" "$2" && echo 1 || printf ' 2.5e-1\r\n')";
  const std::string one = run_ok(desk.eval(kScript, same) + Arguments{"--json"}).out;
  CHECK(json_at(one, "/mine") == "0.625");
  CHECK(json_at(one, "/per_page/1/mine") == "0.25");
  const std::string many = R"(measures.mine: {command: [./run.sh, "{images}", "{cleans}"], better: lower})";
  const std::string both =
      run_ok(desk.eval(many, R"(cmp -s "$1" "$3" && echo $# && echo 0)") + Arguments{"--json"}).out;
  const Quantity mine = quantities_of(from_json_text(both)).back();
  CHECK((mine.name == "mine" && !mine.higher_is_better && mine.value() == 2));
  check_mentions(refusal(desk.eval(many, "echo 1")), {"1 line for 2 images", "a; $(b) to ñ 2"});
  check_mentions(refusal(desk.eval(many, "echo 1; echo nan")), {"on ñ 2", "nan"});
}

TEST_CASE("outside: a failure names the command and the page") {
  const Desk desk;
  const std::map<std::string, std::string> failures{
      {"echo 1; echo out of luck >&2; exit 4", "status 4, after saying: out of luck"},
      {"kill -9 $$", "signal 9"},
      {"", "finite number"},
      {"echo inf", "finite number"},
      {"echo 0,5", "finite number"},
      {"echo 1 2", "finite number"},
      {R"(printf '\351')", "UTF-8"},
      {"yes", "over 1 MiB"}};
  for (const auto& failure : failures) {
    check_mentions(refusal(desk.eval(kScript, failure.first)), {"measures.mine", "run.sh", "a; $(b)", failure.second});
  }
  const std::map<std::string, std::string> mistakes{{R"(mine.command: [no-such-program, "{image}"])", "on the PATH"},
                                                    {R"(mine.command: [./c.yaml, "{image}"])", "may be run"},
                                                    {R"(mine.command: [echo, "{img}"])", "{image}"},
                                                    {R"(mine.command: [echo, "x={images}"])", "of its own"},
                                                    {"mine.command: [echo, {image}]", "quotes"},
                                                    {"mine.command: echo {image}", "list"},
                                                    {R"(mine.cmd: [echo, "{image}"])", "measures.mine.command"},
                                                    {R"(psnr.command: [echo, "{image}"])", "my_psnr"},
                                                    {R"(name.command: [echo, "{image}"])", "my_name"}};
  for (const auto& mistake : mistakes)
    check_mentions(refusal(desk.eval("measures." + mistake.first)), {mistake.second});
}

TEST_CASE("outside: a command's children and pages go at its limit, and when inkmend is stopped") {
  const Desk desk;
  const std::string script = "sleep 100 & echo $! > new; mv new id; wait";
  const fs::path id = desk.folder / "my configs/id";
  check_mentions(refusal(desk.eval(kScript + "\nmeasures.mine.seconds: 2", script)), {"limit of 2 s", "a; $(b)"});
  CHECK(has_ended(content_of(id)));
  const fs::path temporary = desk.folder / "tmp $(ñ) *";
  fs::create_directory(temporary);
  for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
    fs::remove(id);
    Process process(desk.eval(kScript, script), {"TMPDIR=" + temporary.string()});
    process.wait_until([&] { return fs::exists(id); });
    CHECK_FALSE(fs::is_empty(temporary));
    process.finish(signal);
    CHECK(has_ended(content_of(id)));
    CHECK(soon([&] { return fs::is_empty(temporary); }));
  }
}

TEST_CASE("outside: a run outlives a failed measure, is scored again when it changes, and never runs a stored one") {
  const ScratchFolder folder;
  const fs::path out = folder / "run", calls = folder / "calls";
  const auto train = [&](const std::string& script) {
    return tiny_training(out) + Arguments{"measures.mine.command=[sh, -c, '" + script + "', '{image}']"};
  };
  check_mentions(refusal(tiny_training(out) + Arguments{"measures.mine.command=[nothing, '{image}']"}), {"nothing"});
  CHECK_FALSE(fs::exists(out));
  check_mentions(refusal(train("exit 1")), {"measures.mine", "status 1"});
  const std::string script = "echo >> " + calls.string() + "; echo 7";
  const Outcome mended = run_ok(train(script));
  CHECK(count_of(mended.err, "epoch 1/") == 0);
  check_mentions(mended.out, {"mine", "7.0000"});
  check_mentions(content_of(out / "report.html"), {"mine", "7.0000", "echo 7"});

  fs::remove(calls);
  check_mentions(run_ok(train(script)).err, {"already finished"});
  check_mentions(run_ok({"train", out / "config.yaml", "--out", out}).err, {"already finished"});
  write_png(folder / "page.png", page_saying("a"));
  run_ok({"restore", folder / "page.png", "--model", out, "--out", folder / "restored"});
  const auto state = [&] {
    std::string all;
    for (const char* file : {"results.json", "run.json", "config.yaml", "model.safetensors", "report.html"}) {
      all += content_of(out / file);
    }
    return all;
  };
  const std::string scored = state(), sevens = content_of(out / "results.json");
  check_mentions(run_ok(tiny_training(out)).err, {"already finished", "keeps its scores"});
  CHECK((state() == scored));
  fs::remove(out / "report.html");
  run_ok(tiny_training(out) + Arguments{"--keep-pages"});
  CHECK((state() == scored));
  refusal(train("exit 2"));
  CHECK((state() == scored));
  CHECK_FALSE(fs::exists(out / "results-1.json"));

  run_ok(train("wc -c < $0") + Arguments{"--device", "cpu", "--gpus", "2"});
  const Results on_ranks = read_results(out / "results.json");
  for (const ScoredPage& page : on_ranks.restored) CHECK(added_score(page, "mine") > 100);
  CHECK(content_of(out / "results-1.json") == sevens);
  check_mentions(content_of(out / "config-1.yaml"), {"echo 7"});
  check_mentions(content_of(out / "config.yaml"), {"wc -c"});

  const fs::path copy = folder / "copy";  // as a study makes it
  fs::create_directory(copy);
  for (const char* file : {"run.json", "checkpoint.h5"}) fs::copy_file(out / file, copy / file);
  CHECK(count_of(run_ok(tiny_training(copy)).err, "epoch 1/") == 0);
  CHECK(count_of(content_of(copy / "results.json") + content_of(copy / "config.yaml"), "mine") == 0);
  CHECK_FALSE(fs::exists(calls));
  fs::remove(out / "checkpoint.h5");
  check_mentions(refusal(train(script)), {"checkpoint.h5", "restore and eval"});
}

TEST_CASE("outside: an edited script scores a run and its cached input again") {
  const ScratchFolder folder;
  const std::string measure = "measures.m.command=[sh, " + (folder / "m.sh").string() + ", '{image}']";
  for (const int score : {1, 2}) {
    write_file(folder / "m.sh", "echo " + std::to_string(score));
    run_ok(tiny_training(folder / "run") + Arguments{measure, "--cache", folder / "cache"});
    const Results results = read_results(folder / "run/results.json");
    CHECK(added_score(results.input.at(0), "m") == score);
    CHECK(added_score(results.restored.at(0), "m") == score);
  }
}

}  // namespace
}  // namespace inkmend
