// Random text of awkward pieces goes through each escaper, and is read back as the format's own reader would.
#include <opencv2/core.hpp>
#include <regex>

#include "data/text/unicode.h"
#include "experiments/report/html.h"
#include "experiments/report/latex.h"
#include "experiments/report/plot.h"
#include "experiments/report/text.h"
#include "tests/experiments/support.h"

namespace inkmend {
namespace {

void for_awkward_texts(const std::function<void(const std::string&)>& check) {
  const Arguments longer{"&amp;", "</td>", "]]>", "\\input", "$(x)", "^^5c", "\r\n",   "ñ",      "n\u0303", "λ",
                         "ཀ",     "–",     "“",   "”",       "¿",    "\xE9", "\uFFFF", "\u0085", {'\0'}};
  constexpr std::string_view kSingle = "ab1 <>&%\"'\\`|\n\r\t\x1B=+-@,;{}[]#$_^~*!?";
  cv::RNG random(1);
  for (int trial = 0; trial < 1000; ++trial) {
    std::string text;
    for (int pieces = random.uniform(1, 9); pieces > 0; --pieces) {
      text += random(4) == 0 ? longer[random(longer.size())] : std::string(1, kSingle[random(kSingle.size())]);
    }
    CAPTURE(text);
    check(text);
  }
}

std::string without(const std::string& text, const std::regex& pattern) {
  return std::regex_replace(text, pattern, "");
}

std::string unescape_html(std::string_view html) {
  const std::map<std::string_view, char> entities{
      {"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&#39;", '\''}};
  std::string text;
  while (!html.empty()) {
    const std::string_view piece = html.substr(0, html[0] == '&' ? html.find(';') + 1 : 1);
    text += html[0] == '&' ? entities.at(piece) : html[0];
    html.remove_prefix(piece.size());
  }
  return text;
}

TEST_CASE("escaping: HTML and SVG hold the text, and no tag or quote more") {
  const auto count_markup = [](const std::string& text) {
    const std::string svg = to_svg({text, {text}, {text}, {{text, {{1, 1}}}}, {{text, 1}}});
    return count_of(svg, "<") + count_of(svg, ">") + count_of(svg, "\"");
  };
  const int of_plain = count_markup("a");
  for_awkward_texts([&](const std::string& text) {
    const std::string html = escape_html(text);
    CHECK(is_utf8(html));
    CHECK(html.find_first_of("<>\"'\x1B") == html.npos);
    CHECK(unescape_html(html) == printable(text));
    CHECK(count_markup(text) == of_plain);
  });
}

TEST_CASE("escaping: a CSV cell is one cell, holds the text, and is no formula") {
  const std::regex row(R"re((?:"((?:[^"]|"")*)"|([^",;\t\r\n]*)),end\r\n)re"), doubled("\"\"");
  for_awkward_texts([&](const std::string& text) {
    const std::string csv = to_csv({{text, "end"}});
    std::smatch parts;
    REQUIRE(std::regex_match(csv, parts, row));
    const std::string cell = std::regex_replace(parts[1].str(), doubled, "\"") + parts[2].str();
    CHECK(cell.find_first_of("=+-@\t\r") != 0);
    CHECK((cell == printable(text) || cell == "'" + printable(text)));
  });
}

TEST_CASE("escaping: a Markdown cell holds the text, and no markup") {
  const std::regex escaped(R"(\\([[:punct:]]))");
  for_awkward_texts([&](const std::string& text) {
    const std::string start = "### t\n\n| h |\n|---|\n| ", table = to_markdown({"t", "t", {"h"}, {{{{text}}}}});
    const std::string cell = table.substr(start.size(), table.size() - start.size() - 3);
    CHECK(without(cell, escaped).find_first_of("\\`*_[]<>|&~$#\r\n") == cell.npos);
    CHECK(std::regex_replace(cell, escaped, "$1") == one_line(text));
  });
}

TEST_CASE("escaping: LaTeX gets only our own commands, whole groups, and no ligature") {
  const std::regex ours(
      R"(\\[#$%&_{}]|\\text(backslash|asciitilde|asciicircum|less|greater|bar)\{\}|\\texttt\{\\char34\}|\\`\{\})"
      R"(|\\~\{n\}|\$\\lambda\$|\{[\[\]*]?\})");
  for_awkward_texts([&](const std::string& text) {
    const std::string latex = escape_latex(text);
    CHECK(std::all_of(latex.begin(), latex.end(), [](char letter) { return letter >= ' ' && letter <= '~'; }));
    CHECK(without(latex, ours).find_first_of("\\#$%&_{}^~<>|\"[]*") == latex.npos);
    CHECK(count_of(latex, "--") == count_of(text, "–"));
    CHECK(count_of(latex, "''") == count_of(text, "”"));
    CHECK(count_of(latex, "``") == count_of(text, "“"));
    CHECK(count_of(latex, "?`") + count_of(latex, "!`") == count_of(text, "¿"));
  });
}

}  // namespace
}  // namespace inkmend
