// One table, for a page, a terminal, Markdown and LaTeX alike. All text is plain text.
#pragma once
#include "experiments/report/csv.h"

namespace inkmend {

inline constexpr const char* kNoValue = "–";

enum class Verdict { kUndecided, kBetter, kWorse };

struct Cell {
  std::string text;
  std::vector<std::string> details{};  // in small print below it, or after it
  Verdict verdict = Verdict::kUndecided;
};

struct Row {
  std::vector<Cell> cells;
  bool is_context = false;  // set apart from the rows that the table is about
};

struct Table {
  std::string name;  // of its files
  std::string title;
  std::vector<std::string> headings{};
  std::vector<Row> rows{};
  std::vector<std::string> notes{};
  std::vector<CsvRow> data{};     // its numbers in full, below their own headings
  bool has_long_details = false;  // which then go below the text in LaTeX too
};

std::string to_html(const Table& table);
std::string to_markdown(const Table& table);
std::string to_plain_text(const Table& table);

// With its details, on one line.
std::string whole_text(const Cell& cell);

// Its columns dealt evenly into tables of about `width` letters at most, each of which starts with the first column.
std::vector<Table> split_columns(const Table& table, size_t width, bool details_below);

}  // namespace inkmend
