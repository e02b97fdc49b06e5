// Configs, studies, field lists and transcripts as people save and type them.
#include <fmt/format.h>

#include <bit>
#include <regex>

#include "data/forms/form.h"
#include "data/pages/transcript.h"
#include "data/text/unicode.h"
#include "experiments/study/study.h"
#include "tests/experiments/desk.h"

namespace inkmend {
namespace {

using Text = const std::string&;

std::string replaced(Text text, const char* pattern, const char* with) {
  return std::regex_replace(text, std::regex(pattern), with);
}

// The samples keep to Latin-1.
std::string as_latin1(Text text) { return replaced(text, "ñ", "\xF1"); }

std::string as_utf16(Text text, std::endian order) {
  const bool is_little = order == std::endian::little;
  std::string bytes = is_little ? "\xFF\xFE" : "\xFE\xFF";
  for (const char letter : as_latin1(text)) bytes += is_little ? std::string{letter, 0} : std::string{0, letter};
  return bytes;
}

std::string with_crlf(Text text) { return replaced(text, "\n", "\r\n"); }

struct Way {
  const char* name;
  std::string (*save)(Text);
  const char* cause = nullptr;  // that its refusal names; none if it changes nothing
};

constexpr Way kWaysOfSaving[] = {
    {"byte-order mark", [](Text text) { return "\xEF\xBB\xBF" + text; }},
    {"CRLF", with_crlf},
    {"both", [](Text text) { return "\xEF\xBB\xBF" + with_crlf(text); }},
    {"CR", [](Text text) { return replaced(text, "\n", "\r"); }},
    {"one CR", [](Text text) { return std::string(text).replace(text.find('\n'), 1, "\r"); }},
    {"UTF-16 of Windows", [](Text text) { return as_utf16(with_crlf(text), std::endian::little); }},
    {"UTF-16, big-endian", [](Text text) { return as_utf16(text, std::endian::big); }},
    {"no last line end", [](Text text) { return text.substr(0, text.size() - 1); }},
    {"blank lines", [](Text text) { return "\n" + replaced(text, "\n", "\n\n"); }},
    {"trailing spaces", [](Text text) { return replaced(text, "\n", "  \n"); }},
    {"trailing tabs", [](Text text) { return replaced(text, "\n", "\t\n"); }}};

constexpr Way kWaysOfTypingYaml[] = {
    {"document marks", [](Text text) { return "---\n" + text + "...\n"; }},
    {"comments", [](Text text) { return replaced(text, "\n", "  # a: b\n"); }},
    {"a comment in Latin-1", [](Text text) { return as_latin1("# año\n") + text; }},
    {"a tab after the colon", [](Text text) { return replaced(text, ": ", ":\t"); }},
    {"quotes", [](Text text) { return replaced(text, "año 1", "'año 1'"); }},
    {"a decimal", [](Text text) { return replaced(text, "5e-1", "0.5"); }},
    {"a capital exponent", [](Text text) { return replaced(text, "5e-1", "5.0E-01"); }},
    {"tabs to indent", [](Text text) { return replaced(text, "\n  ", "\n\t"); }, "indent with spaces"},
    {"curly quotes", [](Text text) { return replaced(text, "año 1", "“año 1”"); }, "curly quotes"},
    {"no-break indent", [](Text text) { return replaced(text, "\n  ", "\n\u00A0\u00A0"); }, "no-break space"},
    {"no-break after a colon", [](Text text) { return replaced(text, ": a", ":\u00A0a"); }, "no-break space"},
    {"no-break at an end", [](Text text) { return replaced(text, "año 1", "año 1\u00A0"); }, "no-break space"}};

constexpr Way kLatin1{"Latin-1", as_latin1, "UTF-8"};

// A kind of file: a clean sample, and what is read in one.
struct Sample {
  std::string text;
  std::function<std::string(const fs::path&)> read;

  void check(const fs::path& file, std::span<const Way> ways) const {
    write_file(file, text);
    const std::string clean = read(file);
    for (const Way& way : ways) {
      INFO(std::string(way.name));
      REQUIRE(way.save(text) != text);
      write_file(file, way.save(text));
      std::string result;
      const std::string message = error_of([&] { result = read(file); });
      if (way.cause) {
        check_mentions(message, {file, way.cause});
      } else {
        CHECK_MESSAGE(result == clean, message);
      }
    }
  }
};

TEST_CASE("saved files: a config") {
  const ScratchFolder folder;
  const Sample config{"# mine\nseed: 7\ndata:\n  root: año 1\ntrain:\n  lr: 5e-1\n  betas: [0.5, 0.9]\n",
                      [](const fs::path& file) { return to_yaml(load_config(file)); }};
  config.check(folder / "my año.YML", kWaysOfSaving);
  config.check(folder / "my año.YML", kWaysOfTypingYaml);
}

TEST_CASE("saved files: a study") {
  const ScratchFolder folder;
  write_file(folder / "base.yaml", "data: {kind: drawn}");
  const Sample study{"# mine\nbase: base.yaml\ntitle: año 1\nvariants:\n  b:\n    train.lr: 5e-1\nseeds: [1, 2]\n",
                     [](const fs::path& file) {
                       const Study read = load_study(file);
                       const Variant& first = read.variants.at(0);
                       return fmt::format("{}|{}|{}{}", read.title, read.seeds.size(), first.name,
                                          to_yaml(first.config));
                     }};
  study.check(folder / "my study.yaml", kWaysOfSaving);
  study.check(folder / "my study.yaml", kWaysOfTypingYaml);
  study.check(folder / "my study.yaml", {&kLatin1, 1});
}

TEST_CASE("saved files: a list of fields") {
  const Desk desk;
  const fs::path blank = desk.add_page("blank.png"), file = desk.folder / "campos del año.yaml";
  const Sample fields{"# mine\nunit: in\nfields:\n  - name: año 1\n    box: [1, 2, 3, 5e-1]\n    scored: true\n",
                      [&](const fs::path& list) {
                        return pack_form(load_form({blank, list, 50}));
                      }};
  fields.check(file, kWaysOfSaving);
  fields.check(file, kWaysOfTypingYaml);
  fields.check(file, {&kLatin1, 1});
}

TEST_CASE("saved files: a transcript") {
  const ScratchFolder folder;
  const Sample transcript{"El año 1\nde Peña\n",
                          [](const fs::path& file) { return normalise_text(read_transcript(file)); }};
  const Way typed[] = {
      {"no-break spaces", [](Text text) { return replaced(text, " ", "\u00A0"); }},
      {"tabs", [](Text text) { return replaced(text, " ", "\t"); }},
      {"NFD", to_nfd},
      {"Tesseract's form feed", [](Text text) { return text + "\f"; }},
      {"UTF-16 without a mark", [](Text text) { return as_utf16(text, std::endian::little).substr(2); }, "UTF-8"},
      kLatin1};
  transcript.check(folder / "página 1.txt", kWaysOfSaving);
  transcript.check(folder / "página 1.txt", typed);
}

TEST_CASE("saved files: paths may start with a tilde, end in a slash, and hold spaces and accents") {
  const ScratchFolder home;
  write_pairs(home / "mis páginas");
  write_file(home / "base año.yaml", as_utf16("model: {name: noisy}\r\n", std::endian::little));
  write_file(home / "sub/my.yaml",
             "\xEF\xBB\xBF"
             "extends: ~/base año.yaml\r\n");
  const Outcome outcome = Process({"train", home / "sub/my.yaml", "data.root=~/mis páginas/", "--out=~/my run/"},
                                  {"HOME=" + home.path().string()})
                              .finish();
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  CHECK(json_at(content_of(home / "my run/results.json"), "/test/input/pages") == "2");
}

}  // namespace
}  // namespace inkmend
