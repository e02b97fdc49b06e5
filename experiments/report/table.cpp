#include "experiments/report/table.h"

#include <fmt/core.h>

#include <algorithm>

#include "experiments/report/html.h"
#include "experiments/report/text.h"
#include "experiments/scoring/score_table.h"

namespace inkmend {
namespace {

constexpr size_t kTerminalWidth = 116, kPageWidth = 150;  // letters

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

size_t column_width(const Table& table, size_t column, bool details_below) {
  size_t widest = text_width(table.headings[column]);
  for (const Row& row : table.rows) {
    const Cell& cell = row.cells[column];
    widest = std::max(widest, text_width(details_below ? cell.text : whole_text(cell)));
    for (const std::string& detail : cell.details) widest = std::max(widest, text_width(detail) * 3 / 4);
  }
  return widest + 3;
}

// The first column, and those from `first` to before `end`.
Table part_of(const Table& table, size_t first, size_t end) {
  Table part{table.name, table.title, {table.headings[0]}};
  part.headings.insert(part.headings.end(), table.headings.begin() + first, table.headings.begin() + end);
  for (const Row& row : table.rows) {
    std::vector<Cell> cells(row.cells.begin() + first, row.cells.begin() + end);
    const auto is_empty = [](const Cell& cell) { return cell.text == kNoValue; };
    if (row.is_context && std::all_of(cells.begin(), cells.end(), is_empty)) continue;
    cells.insert(cells.begin(), row.cells[0]);
    part.rows.push_back({cells, row.is_context});
  }
  return part;
}

}  // namespace

std::string whole_text(const Cell& cell) {
  std::string text = cell.text;
  for (const std::string& detail : cell.details) text += " " + detail;
  return one_line(text);
}

std::string to_html(const Table& table) {
  std::string html;
  for (const Table& part : split_columns(table, kPageWidth, true)) {
    html += "<table class=\"figures\">\n<tr>";
    for (const std::string& heading : part.headings) html += html_element("th", heading);
    html += "</tr>\n";
    for (const Row& row : part.rows) {
      html += row.is_context ? "<tr class=\"context\">" : "<tr>";
      for (const Cell& cell : row.cells) html += html_cell(cell);
      html += "</tr>\n";
    }
    html += "</table>\n";
  }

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
  bool has_verdicts = false;
  for (const Table& part : split_columns(table, kTerminalWidth, false)) {
    ScoreTable plain{{{}}, {}};
    for (const std::string& heading : part.headings) plain.rows[0].push_back(one_line(heading));
    for (const Row& row : part.rows) {
      std::vector<std::string>& line = plain.rows.emplace_back();
      for (const Cell& cell : row.cells) {
        line.push_back(whole_text(cell) + by_verdict(cell, " *", " !"));
        has_verdicts |= cell.verdict != Verdict::kUndecided;
      }
    }
    text += to_plain_text(plain) + "\n";
  }
  for (const std::string& note : table.notes) text += one_line(note) + "\n";
  return has_verdicts ? text + "Here * stands for bold, and ! for italic.\n" : text;
}

std::vector<Table> split_columns(const Table& table, size_t width, bool details_below) {
  const size_t columns = table.headings.size() - 1;
  const size_t names = std::min(column_width(table, 0, details_below), width / 2);
  size_t total = 0;
  for (size_t column = 1; column <= columns; ++column) total += column_width(table, column, details_below);
  const size_t across = std::max<size_t>(1, (width - names) * columns / std::max<size_t>(1, total));
  const size_t count = std::max<size_t>(1, (columns + across - 1) / across), each = (columns + count - 1) / count;
  std::vector<Table> parts;
  for (size_t i = 0; i < count; ++i)
    parts.push_back(part_of(table, 1 + i * each, 1 + std::min(columns, (i + 1) * each)));
  return parts;
}

}  // namespace inkmend
