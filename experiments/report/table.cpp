#include "experiments/report/table.h"

#include <fmt/core.h>

#include <algorithm>

#include "experiments/report/html.h"
#include "experiments/report/text.h"
#include "experiments/score_table.h"

namespace inkmend {
namespace {

constexpr size_t kTerminalWidth = 120;

const char* by_verdict(const Cell& cell, const char* better, const char* worse) {
  return cell.verdict == Verdict::kBetter ? better : cell.verdict == Verdict::kWorse ? worse : "";
}

std::string escape_markdown(std::string_view text) {
  std::string markdown;
  for (const char letter : one_line(text)) {
    if (std::string_view("\\`*_[]<>|&~$#").find(letter) != std::string_view::npos) markdown += '\\';
    markdown += letter;
  }
  return markdown;
}

std::string html_cell(const Cell& cell) {
  std::string html =
      fmt::format("<td{}>{}", by_verdict(cell, " class=\"better\"", " class=\"worse\""), escape_html(cell.text));
  for (const std::string& detail : cell.details) html += html_element("small", detail);
  return html + "</td>";
}

}  // namespace

std::string whole_text(const Cell& cell) {
  std::string text = cell.text;
  for (const std::string& detail : cell.details) text += " " + detail;
  return one_line(text);
}

std::string to_html(const Table& table) {
  std::string html = "<table class=\"figures\">\n<tr>";
  for (const std::string& heading : table.headings) html += html_element("th", heading);
  html += "</tr>\n";
  for (const Row& row : table.rows) {
    html += row.is_context ? "<tr class=\"context\">" : "<tr>";
    for (const Cell& cell : row.cells) html += html_cell(cell);
    html += "</tr>\n";
  }
  html += "</table>\n";
  for (const std::string& note : table.notes) html += html_element("small", note);
  return html;
}

std::string to_markdown(const Table& table) {
  std::string markdown = "### " + escape_markdown(table.title) + "\n\n|";
  for (const std::string& heading : table.headings) markdown += " " + escape_markdown(heading) + " |";
  markdown += "\n|";
  for (size_t i = 0; i < table.headings.size(); ++i) markdown += "---|";
  for (const Row& row : table.rows) {
    markdown += "\n|";
    for (const Cell& cell : row.cells) {
      markdown += fmt::format(" {0}{1}{0} |", by_verdict(cell, "**", "*"), escape_markdown(whole_text(cell)));
    }
  }
  markdown += "\n";
  for (const std::string& note : table.notes) markdown += "\n" + escape_markdown(note) + "\n";
  return markdown;
}

std::string to_plain_text(const Table& table) {
  std::string text;
  for (const Table& part : split_columns(table, kTerminalWidth)) {
    ScoreTable plain{{{}}, {}};
    for (const std::string& heading : part.headings) plain.rows[0].push_back(one_line(heading));
    for (const Row& row : part.rows) {
      std::vector<std::string>& line = plain.rows.emplace_back();
      for (const Cell& cell : row.cells) line.push_back(whole_text(cell) + by_verdict(cell, " *", " !"));
    }
    text += to_plain_text(plain) + "\n";
  }
  for (const std::string& note : table.notes) text += one_line(note) + "\n";
  return text;
}

std::vector<Table> split_columns(const Table& table, size_t width) {
  const auto width_of = [&](size_t column) {
    size_t widest = text_width(table.headings[column]);
    for (const Row& row : table.rows) widest = std::max(widest, text_width(whole_text(row.cells[column])));
    return widest + 4;
  };
  Table names{table.name, table.title, {table.headings[0]}};
  for (const Row& row : table.rows) names.rows.push_back({{row.cells[0]}, row.is_context});
  std::vector<Table> parts{names};
  size_t used = width_of(0);
  for (size_t column = 1; column < table.headings.size(); ++column) {
    if (column > 1 && used + width_of(column) > width) {
      parts.push_back(names);
      used = width_of(0);
    }
    used += width_of(column);
    parts.back().headings.push_back(table.headings[column]);
    for (size_t i = 0; i < table.rows.size(); ++i) parts.back().rows[i].cells.push_back(table.rows[i].cells[column]);
  }
  return parts;
}

}  // namespace inkmend
