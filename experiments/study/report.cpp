#include "experiments/study/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "experiments/report/file_set.h"
#include "experiments/report/html.h"
#include "experiments/report/latex.h"
#include "experiments/report/study/figures.h"
#include "experiments/report/study/gallery.h"
#include "experiments/report/study/prose.h"
#include "experiments/report/study/tables.h"

namespace inkmend {
namespace {

constexpr size_t kLongestFileStem = 80;

// Safe on any file system, and in LaTeX.
std::string file_stem(std::string_view name) {
  std::string stem;
  for (const unsigned char letter : name.substr(0, kLongestFileStem)) {
    if (letter < 0x80 && (std::isalnum(letter) || letter == '_')) {
      stem += static_cast<char>(std::tolower(letter));
    } else if (!stem.ends_with('-')) {
      stem += '-';
    }
  }
  return stem.substr(0, stem.find_last_not_of('-') + 1);
}

// The page, and the files of the tables and plots that are put on it.
class Report {
 public:
  void add_section(const char* title, const std::string& html) {
    if (html.empty()) return;
    contents_ += fmt::format("<a href=\"#{}\">{}</a>\n", file_stem(title), title);
    sections_ += fmt::format("<h2 id=\"{}\">{}</h2>\n{}", file_stem(title), title, html);
  }

  std::string keep(const Table& table) {
    if (table.rows.empty()) return "";
    const std::string stem = "tables/" + table.name;
    files_.insert(
        {{stem + ".csv", to_csv(table.data)}, {stem + ".md", to_markdown(table)}, {stem + ".tex", to_latex(table)}});
    table_names_.push_back(table.name);
    return to_html(table) + html_element("small", stem + ".csv, .md, .tex");
  }

  std::string keep(const std::vector<Figure>& figures) {
    std::string html;
    for (const Figure& figure : figures) {
      const std::string svg = to_svg(figure.plot), stem = file_stem(figure.name);
      std::string file = fmt::format("plots/{}.svg", stem);
      for (int copy = 2; !files_.emplace(file, svg).second; ++copy) file = fmt::format("plots/{}-{}.svg", stem, copy);
      html += "<figure>" + svg + html_element("figcaption", file) + "</figure>\n";
    }
    return html.empty() ? "" : "<div class=\"plots\">\n" + html + "</div>\n";
  }

  // Those of the headline measures show at once.
  std::string keep_by_column(const Analysis& analysis, std::vector<Figure> (*figures_of)(const Analysis&, size_t)) {
    const std::vector<size_t> headline = analysis.headline();
    std::vector<Figure> first, others;
    for (size_t column = 0; column < analysis.columns.size(); ++column) {
      std::vector<Figure>& list = std::count(headline.begin(), headline.end(), column) > 0 ? first : others;
      for (Figure& figure : figures_of(analysis, column)) list.push_back(std::move(figure));
    }
    const std::string html = keep(first);
    return html + html_details("The other measures", keep(others));
  }

  void write(const Analysis& analysis, const std::filesystem::path& folder) {
    files_["tables/runs.csv"] = to_csv(run_rows(analysis));
    files_["tables/epochs.csv"] = to_csv(epoch_rows(analysis));
    files_["tables/all.tex"] = latex_document(table_names_);
    files_["report.html"] =
        html_page(analysis.title(), "<nav>" + contents_ + "</nav>\n" + summary_html(analysis) + sections_);
    replace_file_set(folder, files_);
  }

 private:
  FileSet files_;
  std::vector<std::string> table_names_;
  std::string contents_, sections_;
};

}  // namespace

std::string write_study_report(const Outcomes& outcomes, const std::filesystem::path& folder) {
  const Analysis analysis = analyse(outcomes);
  const Table scores = score_table(analysis);
  Report report;
  report.add_section("Scores", report.keep(scores));
  report.add_section("Unfinished runs", unfinished_html(analysis));
  report.add_section("Sweeps", report.keep_by_column(analysis, sweep_figures));

  std::string html = report.keep(difference_table(analysis));
  html += report.keep_by_column(analysis, difference_figures);
  report.add_section("Differences", html);

  html = report.keep(training_table(analysis));
  html += report.keep(relative_curve_figures(analysis));
  html += html_details("Each variant's own loss, which does not compare with another's",
                       report.keep(own_curve_figures(analysis)));
  report.add_section("Training", html);

  html = report.keep(cost_table(analysis));
  html += report.keep_by_column(analysis, cost_figures);
  report.add_section("Cost", html);

  report.add_section("Test pages", test_gallery_html(analysis));
  report.add_section("Real pages", real_gallery_html(analysis));
  report.add_section("Setup", setup_html(analysis));
  report.write(analysis, folder);
  return to_plain_text(scores);
}

}  // namespace inkmend
