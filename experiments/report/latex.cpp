#include "experiments/report/latex.h"

#include <fmt/core.h>
#include <glib.h>

#include <algorithm>

#include "experiments/report/text.h"

namespace inkmend {
namespace {

constexpr size_t kLettersAcross = 125, kLinesDown = 36;
constexpr size_t kFloatsWaiting = 8;  // LaTeX gives up when too many are

// TeX sets each of these as one other sign.
constexpr std::string_view kLigatures[] = {"--", "''", "``", ",,", "!`", "?`"};

struct Spelling {
  char32_t letter;
  const char* latex;
};

// clang-format off
constexpr Spelling kInText[] = {
    {U'#', "\\#"}, {U'$', "\\$"}, {U'%', "\\%"}, {U'&', "\\&"}, {U'_', "\\_"}, {U'{', "\\{"}, {U'}', "\\}"},
    {U'\\', "\\textbackslash{}"}, {U'~', "\\textasciitilde{}"}, {U'^', "\\textasciicircum{}"}, {U'<', "\\textless{}"},
    {U'>', "\\textgreater{}"}, {U'|', "\\textbar{}"}, {U'"', "\\texttt{\\char34}"}, {U'`', "\\`{}"},
    {U'[', "{[}"}, {U']', "{]}"}, {U'*', "{*}"},  // which the \\ of the row before would take as its own
    {U'ß', "\\ss{}"}, {U'æ', "\\ae{}"}, {U'Æ', "\\AE{}"}, {U'œ', "\\oe{}"}, {U'Œ', "\\OE{}"}, {U'ø', "\\o{}"},
    {U'Ø', "\\O{}"}, {U'ł', "\\l{}"}, {U'Ł', "\\L{}"}, {U'ı', "\\i{}"}, {U'–', "--{}"}, {U'—', "---{}"}, {U'‘', "{`}"},
    {U'’', "{'}"}, {U'“', "``"}, {U'”', "''"}, {U'…', "\\dots{}"}, {U'¿', "?`"}, {U'¡', "!`"}, {U'\u00A0', "~"}};
constexpr Spelling kInMaths[] = {
    {U'α', "\\alpha"}, {U'β', "\\beta"}, {U'γ', "\\gamma"}, {U'δ', "\\delta"}, {U'ε', "\\varepsilon"}, {U'ζ', "\\zeta"},
    {U'η', "\\eta"}, {U'θ', "\\theta"}, {U'ι', "\\iota"}, {U'κ', "\\kappa"}, {U'λ', "\\lambda"}, {U'μ', "\\mu"},
    {U'µ', "\\mu"}, {U'ν', "\\nu"}, {U'ξ', "\\xi"}, {U'ο', "o"}, {U'π', "\\pi"}, {U'ρ', "\\rho"}, {U'ς', "\\varsigma"},
    {U'σ', "\\sigma"}, {U'τ', "\\tau"}, {U'υ', "\\upsilon"}, {U'φ', "\\varphi"}, {U'χ', "\\chi"}, {U'ψ', "\\psi"},
    {U'ω', "\\omega"}, {U'Γ', "\\Gamma"}, {U'Δ', "\\Delta"}, {U'Θ', "\\Theta"}, {U'Λ', "\\Lambda"}, {U'Ξ', "\\Xi"},
    {U'Π', "\\Pi"}, {U'Σ', "\\Sigma"}, {U'Φ', "\\Phi"}, {U'Ψ', "\\Psi"}, {U'Ω', "\\Omega"}, {U'±', "\\pm"}, {U'−', "-"},
    {U'×', "\\times"}, {U'÷', "\\div"}, {U'·', "\\cdot"}, {U'≤', "\\leq"}, {U'≥', "\\geq"}, {U'≠', "\\neq"},
    {U'≈', "\\approx"}, {U'∞', "\\infty"}, {U'↑', "\\uparrow"}, {U'↓', "\\downarrow"}, {U'→', "\\rightarrow"},
    {U'†', "\\dagger"}, {U'‡', "\\ddagger"}, {U'§', "\\mathsection"}, {U'✓', "\\surd"}, {U'°', "^\\circ"},
    {U'²', "^2"}, {U'³', "^3"}, {U'₁', "_1"}, {U'₂', "_2"}, {U'ₛ', "_s"}};
constexpr Spelling kAccents[] = {
    {0x300, "\\`"}, {0x301, "\\'"}, {0x302, "\\^"}, {0x303, "\\~"}, {0x304, "\\="}, {0x306, "\\u"}, {0x307, "\\."},
    {0x308, "\\\""}, {0x30A, "\\r"}, {0x30B, "\\H"}, {0x30C, "\\v"}, {0x323, "\\d"}, {0x327, "\\c"}};
// clang-format on

const char* find_in(std::span<const Spelling> spellings, gunichar letter) {
  const auto found =
      std::find_if(spellings.begin(), spellings.end(), [&](const Spelling& known) { return known.letter == letter; });
  return found == spellings.end() ? nullptr : found->latex;
}

std::string spell(gunichar letter) {
  if (const char* latex = find_in(kInText, letter)) return latex;
  if (letter < 0x80) return std::string(1, static_cast<char>(letter));
  if (const char* latex = find_in(kInMaths, letter)) return fmt::format("${}$", latex);
  gunichar base = 0, accent = 0;
  if (g_unichar_decompose(letter, &base, &accent) && base < 0x80 && find_in(kAccents, accent)) {
    return fmt::format("{}{{{}}}", find_in(kAccents, accent), spell(base));
  }
  return fmt::format("{{[}}U+{:04X}{{]}}", letter);
}

std::string latex_cell(const Cell& cell, bool details_below) {
  std::string latex = escape_latex(details_below ? cell.text : whole_text(cell));
  if (cell.verdict != Verdict::kUndecided) {
    latex = fmt::format("{{{} {}}}", cell.verdict == Verdict::kBetter ? "\\bfseries\\boldmath" : "\\itshape", latex);
  }
  if (!details_below || cell.details.empty()) return latex;
  for (const std::string& detail : cell.details) latex += "\\\\\\scriptsize " + escape_latex(detail);
  return "\\begin{tabular}[t]{@{}l@{}}" + latex + "\\end{tabular}";
}

std::string tabular(std::span<const std::string> headings, std::span<const Row> rows, bool details_below) {
  std::string latex = fmt::format("\\begin{{tabular}}{{{}}}\n\\toprule\n", std::string(headings.size(), 'l'));
  for (const std::string& heading : headings) latex += (&heading == &headings[0] ? "" : " & ") + escape_latex(heading);
  latex += " \\\\\n\\midrule\n";
  for (const Row& row : rows) {
    for (const Cell& cell : row.cells) latex += (&cell == &row.cells[0] ? "" : " & ") + latex_cell(cell, details_below);
    latex += " \\\\\n";
  }
  return latex + "\\bottomrule\n\\end{tabular}";
}

}  // namespace

std::string escape_latex(std::string_view text) {
  g_autofree char* composed = g_utf8_normalize(one_line(text).c_str(), -1, G_NORMALIZE_NFC);
  std::string latex;
  for (const char* at = composed; *at; at = g_utf8_next_char(at)) {
    const std::string next = spell(g_utf8_get_char(at));
    const auto forms = [&](std::string_view pair) { return latex.ends_with(pair[0]) && next.starts_with(pair[1]); };
    latex += (std::any_of(std::begin(kLigatures), std::end(kLigatures), forms) ? "{}" : "") + next;
  }
  return latex;
}

std::string to_latex(const Table& table) {
  std::string notes, latex = "% Needs \\usepackage{booktabs,graphicx}\n";
  for (const std::string& note : table.notes) notes += escape_latex(note) + "\n";
  const size_t rows_down = table.has_long_details ? kLinesDown / 3 : kLinesDown;
  size_t floats = 0;
  for (const Table& part : split_columns(table, kLettersAcross, table.has_long_details)) {
    for (size_t first = 0; first < part.rows.size(); first += rows_down) {
      const auto rows = std::span(part.rows).subspan(first, std::min(rows_down, part.rows.size() - first));
      latex += fmt::format(R"(\begin{{table}}[htbp]
\centering\small
\caption{{{}{}}}\smallskip
\resizebox{{\ifdim\width>\linewidth\linewidth\else\width\fi}}{{!}}{{%
{}}}
{}\end{{table}}
)",
                           escape_latex(table.title), floats == 0 ? "" : " (continued)",
                           tabular(part.headings, rows, table.has_long_details),
                           floats == 0 ? "\\par\\smallskip\\parbox{\\linewidth}{\\footnotesize\n" + notes + "}\n" : "");
      if (++floats % kFloatsWaiting == 0) latex += "\\clearpage\n";
    }
  }
  return latex;
}

std::string latex_document(std::span<const std::string> names) {
  std::string latex =
      "\\documentclass{article}\n\\usepackage[margin=2cm]{geometry}\n\\usepackage{booktabs,graphicx}\n"
      "\\begin{document}\n";
  for (const std::string& name : names) latex += fmt::format("\\input{{{}.tex}}\n\\clearpage\n", name);
  return latex + "\\end{document}\n";
}

}  // namespace inkmend
