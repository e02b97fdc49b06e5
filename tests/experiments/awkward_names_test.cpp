// Names that are markup, a formula or a command somewhere stay text in all that the commands write.
#include <nlohmann/json.hpp>

#include "experiments/doubt/values_file.h"
#include "experiments/report/html.h"
#include "tests/experiments/desk.h"
#include "tests/experiments/small_form.h"

namespace inkmend {
namespace {

const std::string kName = "=<odd> &x; 5% \"a\" 'b' \\c $(d) `e` |\nf";

std::string in_quotes(const std::string& text) { return nlohmann::json(text).dump(); }

void check_shows_name(const fs::path& page) {
  const std::string html = content_of(page);
  check_mentions(html, {escape_html(kName)});
  CHECK(count_of(html, "<odd") + count_of(html, "&x;") == 0);
}

TEST_CASE_FIXTURE(Desk, "names: of fields and scans, in the values and the review") {
  const SmallForm form;
  write_file(folder / "fields.yaml", "unit: px\nfields: [{box: [26, 304, 426, 20], name: " + in_quotes(kName) + "}]");
  for (const std::string& name : Arguments{kName, "caf\xE8", "caf\xE9"}) {
    write_png(folder / "in" / (name + ".png"), SmallForm::page());
  }
  run_ok(restoring(folder / "in", {"--values", "--form", form.blank, "--fields", folder / "fields.yaml"}));
  Arguments pages;
  for (const PageValues& page : earlier_values(out)) {
    pages.push_back(page.name);
    CHECK(page.values.at(0).field.name == kName);
  }
  CHECK(pages == Arguments{kName, "caf%E8", "caf%E9"});
  const std::string cell = "\"'=<odd> &x; 5% \"\"a\"\" 'b' \\c $(d) `e` |\nf\"";
  check_mentions(content_of(out / "values.csv"), {"\r\n" + cell + "," + cell + ","});
  check_shows_name(out / "review.html");
}

TEST_CASE_FIXTURE(Desk, "names: of a set, in its checks") {
  write_file(folder / "my.yaml", "data: {kind: manuscript, count: 3, width: 200, height: 100}");
  run_ok({"synth", folder / "my.yaml", "--out", folder / kName});
  check_shows_name(folder / kName / "checks/report.html");
  CHECK(nlohmann::json::accept(content_of(folder / kName / "checks/checks.json")));
}

TEST_CASE_FIXTURE(Desk, "names: of a study, its variants, folders and pages, in every report and table") {
  for (const char* side : {"train/degraded", "train/clean", "test/degraded", "test/clean"}) {
    add_page(fs::path(kName) / side / (kName + ".png"), std::string_view(side).size());
  }
  write_file(folder / "base.yaml", "model: {name: noisy}\ndata: {root: " + in_quotes(kName) + "}");
  write_file(folder / "study.yaml", "base: base.yaml\ngallery: " + in_quotes(kName + "/test/degraded") +
                                        "\nvariants:\n  " + in_quotes(kName) + ":\n  -b: {model.name: crp}");
  run_ok({"study", folder / "study.yaml", "title=" + kName, "--device", "cpu", "--out", out});
  check_shows_name(out / "report.html");
  CHECK(count_of(content_of(out / "report.html"), "Cannot show") == 0);
  const std::string index = content_of(out / "study.json");
  CHECK(json_at(index, "/title") == in_quotes(kName));
  const fs::path run = out / nlohmann::json::parse(index).at("runs").at(0).at("folder").get<std::string>();
  check_shows_name(run / "report.html");
  CHECK(json_at(content_of(run / "results.json"), "/test/input/per_page/0/name") == in_quotes(kName));

  check_mentions(content_of(out / "tables/scores.csv"), {"\n\"'=<odd> &x; 5% \"\"a\"\"", "\n'-b,"});
  check_mentions(content_of(out / "tables/scores.md"), {R"(| =\<odd\> \&x; 5% "a" 'b' \\c \$(d) \`e\` \| f)"});
  check_mentions(content_of(out / "tables/scores.tex"), {R"(=\textless{}odd\textgreater{} \&x; 5\% )"});
  for (const auto& [name, svg] : files_below(out / "plots")) CHECK(count_of(svg, "<odd") + count_of(svg, "&x;") == 0);
}

TEST_CASE_FIXTURE(Desk, "names: an outside command gets its arguments as they are") {
  const fs::path page = add_page(kName + ".png"), temporary = folder / "{language} $(d) {psm}";
  fs::create_directory(temporary);
  write_file(folder / "text.txt", "words");
  write_file(folder / "read.sh", R"(test -f "$1" && printf '%s|%s' "$2" "$3")");
  write_file(folder / "my.yaml", "ocr: {command: [sh, read.sh, '{image}', '{dpi}', " + in_quotes(kName) + "]}");
  const Outcome outcome = Process({"eval", page, "--text", folder / "text.txt", "--config", folder / "my.yaml",
                                   "--language", "eng", "--json"},
                                  {"TMPDIR=" + temporary.string()})
                              .finish();
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  CHECK(json_at(outcome.out, "/per_page/0/read") == in_quotes("300|" + kName));
}

}  // namespace
}  // namespace inkmend
