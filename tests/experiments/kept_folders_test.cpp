// Folders as people keep them, through the commands.
#include <future>

#include "data/pages/transcript.h"
#include "experiments/doubt/values_file.h"
#include "tests/experiments/desk.h"

namespace inkmend {
namespace {

// Each would fail as a page, or be one too many.
void add_clutter(const fs::path& folder) {
  for (const char* name : {"Thumbs.db", "desktop.ini", ".DS_Store", "._a.png", "notes.docx", "a.png~", "a.png.xmp",
                           "README", ".thumbnails/a.png", "__MACOSX/a.png", "@eaDir/a.png", "#recycle/a.png",
                           "$RECYCLE.BIN/S-1/$R1.png", "System Volume Information/a.png", "lost+found/a.png"}) {
    write_file(folder / name, "no page");
  }
  fs::create_directories(folder / "empty/too");
  fs::create_directory_symlink(".", folder / "here");
  fs::create_directory_symlink("..", folder / "empty/up");
  fs::create_directory_symlink("../..", folder / "empty/far up");
  fs::create_symlink("itself", folder / "itself");
  fs::create_symlink("absent", folder / "dangling");
}

TEST_CASE_FIXTURE(Desk, "folders: restore and eval take every page once, under any name, and nothing else") {
  const std::string longest = std::string(251, 'n') + ".png";
  const Arguments names{"-dash.png",   "UPPER.JPG", "a b/año.Tiff",   "caf\xE8.png", "caf\xE9.png",
                        "e\u0301.png", longest,     "two\nlines.png", "v1.2.png",    "ཡི་གེ.webp"};
  for (size_t i = 0; i < names.size(); ++i) add_page("in/" + names[i], i + 1);
  fs::create_symlink(add_page("elsewhere/b.png"), folder / "in/linked.png");
  fs::create_directory_symlink(folder / "elsewhere", folder / "in/shelf");
  fs::create_directory_symlink(folder / "in", folder / "elsewhere/back");
  add_clutter(folder / "in");

  run_ok(restoring(folder / "in/"));
  CHECK(names_below(out) == Arguments{"-dash.png", "UPPER.png", "a b/año.png", "caf\xE8.png", "caf\xE9.png",
                                      "e\u0301.png", "linked.png", longest, "shelf/b.png", "two\nlines.png", "v1.2.png",
                                      "ཡི་གེ.png"});
  fs::rename(out / "e\u0301.png", out / "é.png");
  add_clutter(out);
  const std::string scores = run_ok({"eval", out, folder / "in", "--json"}).out;
  CHECK(json_at(scores, "/pages") == "12");
  CHECK(json_at(scores, "/ssim") == "1.0");
}

TEST_CASE_FIXTURE(Desk, "folders: each file that cannot be used is named with the cause, and costs no other") {
  add_page("in/good.png");
  const std::string longest = add_page("in/" + std::string(251, 'n') + ".png").filename();
  write_file(folder / "in/empty.JPG", "");
  write_file(folder / "in/words.png", "words");
  write_file(folder / "in/phone.HEIC", std::string("\0\0\0\x18"
                                                   "ftypheic",
                                                   12));
  fs::create_symlink("absent", folder / "in/dangling.png");
  fs::create_symlink("loop.png", folder / "in/loop.png");
  fs::create_directories(folder / "none/sub");
  check_mentions(refusal(restoring(folder / "in", {folder / "none", "--uncertainty"})),
                 {"empty.JPG: it is empty", "words.png: it is not a PNG", "phone.HEIC: it is not a PNG",
                  "dangling.png: No such file", "loop.png: Too many levels", "none holds no pages",
                  "n.uncertainty.png: File name too long"});
  CHECK(names_below(out) == Arguments{"good.png", "good.uncertainty.png", longest});
}

TEST_CASE_FIXTURE(Desk, "folders: results kept inside the input folder are not restored again") {
  add_page("in/a.png");
  add_page("in/restored/mine.png");
  for (int time = 0; time < 2; ++time) run_ok(restoring_into(folder / "in/restored", folder / "in"));
  CHECK(names_below(folder / "in/restored") == Arguments{"a.png", "mine.png", "restored/mine.png"});
}

TEST_CASE_FIXTURE(Desk, "folders: writers that share one lose none of each other's values") {
  const auto write_pages = [&](const std::string& prefix) {
    for (int i = 0; i < 10; ++i) write_values(out, std::vector<PageValues>{{prefix + std::to_string(i), "scan"}});
  };
  auto other = std::async(std::launch::async, write_pages, "a");
  write_pages("b");
  other.get();
  CHECK(earlier_values(out).size() == 20);
}

TEST_CASE_FIXTURE(Desk, "folders: clutter and other extensions give train the same scores") {
  write_file(folder / "noisy.yaml", "model: {name: noisy}\ndata: {root: pairs}");
  const auto scores = [&](const char* run) {
    run_ok({"train", folder / "noisy.yaml", "--out", folder / run});
    return json_at(content_of(folder / run / "results.json"), "/test");
  };
  write_pairs(folder / "pairs");
  const std::string clean = scores("tidy");
  for (const std::string& name : names_below(folder / "pairs/test/clean")) {
    const fs::path page = folder / "pairs/test/clean" / name;
    fs::rename(page, fs::path(page).replace_extension(".TIF"));
  }
  for (const char* side : {"train/degraded", "train/clean", "test/degraded", "test/clean"}) {
    add_clutter(folder / "pairs" / side);
  }
  CHECK(scores("cluttered") == clean);
}

TEST_CASE_FIXTURE(Desk, "folders: a transcript is found however its name is spelled, and never chosen from two") {
  const std::string longest(251, 'n');
  write_file(folder / "an\u0303o.TXT", "one");
  write_file(folder / "é.gt.txt", "two");
  write_file(folder / (longest + ".txt"), "three");
  CHECK(read_transcript_of(folder.path(), "año") == "one");
  CHECK(read_transcript_of(folder.path(), "e\u0301") == "two");
  CHECK(read_transcript_of(folder.path(), longest) == "three");
  write_file(folder / "é.txt", "two");
  CHECK(read_transcript_of(folder.path(), "é") == "two");
  write_file(folder / "é.txt", "tvvo");
  check_refused([&] { read_transcript_of(folder.path(), "é"); }, {"é.txt", "é.gt.txt", "differ"});
}

TEST_CASE_FIXTURE(Desk, "folders: eval names a page that --degraded lacks") {
  for (const char* name : {"restored/a.png", "clean/a.png", "clean/b.png", "scans/b.png"}) add_page(name);
  write_file(folder / "clean/a.txt", "words");
  check_mentions(refusal({"eval", folder / "restored/a.png", folder / "clean", "--text", folder / "clean", "--degraded",
                          folder / "scans/b.png"}),
                 {"scans/b.png has no page named a"});
}

}  // namespace
}  // namespace inkmend
