// Users' text in every format that a report is written in.
#include "experiments/report/latex.h"
#include "experiments/report/marked_text.h"
#include "experiments/report/plot.h"
#include "experiments/report/text.h"
#include "tests/experiments/support.h"

namespace inkmend {
namespace {

TEST_CASE("csv: text is quoted and never a formula, and numbers stay numbers") {
  CHECK(to_csv({{"a,b", "say \"x\"", "two\nlines", "λ"}, {-1.5, 0.1 + 0.2, size_t{7}, std::optional<double>(), NAN}}) ==
        "\"a,b\",\"say \"\"x\"\"\",\"two\nlines\",λ\r\n-1.5,0.30000000000000004,7,,\r\n");
  CHECK(to_csv({{"=A1", "+x", "-x", "@x", "\tx", "\rx", "a=b", ""}}) == "'=A1,'+x,'-x,'@x,\"'\tx\",\"'\rx\",a=b,\r\n");
}

TEST_CASE("text: bytes that XML or a terminal would choke on are replaced, and a long name keeps both ends") {
  CHECK(printable(std::string_view("a\xE9\x1B[0m\0\n", 8)) == "a\uFFFD\uFFFD[0m\uFFFD\n");
  CHECK(shortened("λλλλλλλλλλ = 0.05", 9) == "λλλλ…0.05");
}

TEST_CASE("latex: names come out as they went in, in ASCII") {
  CHECK(escape_latex("λs = 0.1") == "$\\lambda$s = 0.1");
  CHECK(escape_latex("a_b & 5% <x>") == "a\\_b \\& 5\\% \\textless{}x\\textgreater{}");
  CHECK(escape_latex("[\\x{y}]--\n") == "{[}\\textbackslash{}x\\{y\\}{]}-{}- ");
  CHECK(escape_latex("año an\u0303o ཀ") == "a\\~{n}o a\\~{n}o {[}U+0F40{]}");
}

TEST_CASE("table: better and worse are told apart in each format, and a name cannot break a row") {
  const Table table{"t",
                    "title",
                    {"variant", "psnr", "cer"},
                    {{{{"a|b\n<i>*"}, {"30", {"± 1"}, Verdict::kBetter}, {"0.5", {}, Verdict::kWorse}}}}};
  check_mentions(to_markdown(table), {"\n| a\\|b \\<i\\>\\* | **30 ± 1** | *0.5* |\n"});
  check_mentions(to_html(table), {"&lt;i&gt;", "class=\"better\">30", "class=\"worse\">0.5"});
  check_mentions(to_latex(table), {" & {\\bfseries\\boldmath 30 $\\pm$ 1} & {\\itshape 0.5} \\\\\n"});
  check_mentions(to_plain_text(table), {"a|b <i>*  30 ± 1 *", "0.5 !\n"});
}

TEST_CASE("table: one too wide or too long for a page of LaTeX is continued, with every cell once") {
  Table table{"t", "title", std::vector<std::string>(13, "heading")};
  table.rows.assign(50, {std::vector<Cell>(13, {"0.1234 ± 0.1234"})});
  for (Row& row : table.rows) row.cells[0].text = "name";
  const std::string latex = to_latex(table);
  CHECK(count_of(latex, "\\begin{table}") == 4);
  CHECK(count_of(latex, "$\\pm$") == 50 * 12);
}

TEST_CASE("marked text: wrong, missed and added words are marked, and Tibetan by its syllables") {
  CHECK(mark_errors_html("TOTAL 1284 <b> EUR", "TOTAL 1234 EUR NET") ==
        "TOTAL <del>1284 &lt;b&gt; </del><ins>1234 </ins>EUR <ins>NET</ins>");
  CHECK(mark_errors_html("བཀྲ་ཤས་བདེ", "བཀྲ་ཤིས་བདེ") == "བཀྲ་<del>ཤས་</del><ins>ཤིས་</ins>བདེ");
  CHECK(mark_errors_html("a b", "a") == "a <del>b</del>");
  CHECK(mark_errors_html("", "") == "");
  std::string page;
  for (int i = 0; i < 100'000; ++i) page += "word ";
  CHECK(mark_errors_html(page, page).size() < 1000);
}

TEST_CASE("plot: every mark on every scale has finite coordinates, whatever the points") {
  const std::vector<PlotPoint> awkward{{0, -1, -2, 0}, {1, NAN}, {2, 1e-300, 0, 1e300, "a<b"}, {3, HUGE_VAL}, {3, 2}};
  for (const Scale scale : {Scale::kLinear, Scale::kCount, Scale::kLog, Scale::kCategories}) {
    for (const Mark mark : {Mark::kLine, Mark::kDottedLine, Mark::kSteps, Mark::kDots}) {
      for (const std::vector<PlotPoint>& points : {awkward, {}, {{5, 5}}}) {
        const PlotAxis axis{"\x01<", scale, {"a", "b", "c", "d"}};
        const std::string svg = to_svg({"&", axis, axis, {{"\xE9", points, mark}}, {{"level", 0}}});
        CHECK(count_of(svg, "nan") + count_of(svg, "inf") + count_of(svg, "\x01") + count_of(svg, "\xE9") == 0);
      }
    }
  }
}

}  // namespace
}  // namespace inkmend
