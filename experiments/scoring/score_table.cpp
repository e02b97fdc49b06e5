#include "experiments/scoring/score_table.h"

#include <fmt/core.h>

#include <algorithm>

#include "experiments/process/progress.h"

namespace inkmend {
namespace {

// `measure` is a Measure or an AddedScore.
void add_image_row(ScoreTable& table, std::span<const ScoreColumn> columns, const auto& measure,
                   std::string_view why_left_out, bool notes_last_only) {
  std::vector<std::string>& row = table.rows.emplace_back(1, std::string(measure.name));
  for (const ScoreColumn& column : columns) {
    const Summary summary = summarise(*column.sheet, measure);
    row.push_back(format_score(measure.name, summary.mean));
    if (summary.pages > 1) row.back() += " ± " + format_score(measure.name, summary.deviation);
    if (summary.left_out == 0 || (notes_last_only && &column != &columns.back())) continue;
    table.notes.push_back(fmt::format("{}{}: {} left out: {}", measure.name,
                                      columns.size() > 1 ? " of " + column.title : "",
                                      counted(summary.left_out, "page"), why_left_out));
  }
}

void add_text_rows(ScoreTable& table, std::span<const ScoreColumn> columns, const TextScores& floor) {
  std::vector<std::optional<TextScores>> totals;
  for (const ScoreColumn& column : columns) {
    totals.push_back(total_edits(*column.sheet, &ScoredPage::reading));
  }
  totals.emplace_back(floor);
  for (auto& row : table.rows) row.emplace_back(&row == &table.rows.front() ? "clean (the floor)" : "-");
  for (const TextMeasure& measure : kTextMeasures) {
    std::vector<std::string>& row = table.rows.emplace_back(1, std::string(measure.name));
    for (const std::optional<TextScores>& total : totals) {
      if (!total) {
        row.emplace_back("-");
        continue;
      }
      const Edits& edits = (*total).*measure.edits;
      row.push_back(fmt::format("{} (S {}, I {}, D {})", format_score(measure.name, edits.rate()), edits.substitutions,
                                edits.insertions, edits.deletions));
    }
  }
  table.notes.push_back(fmt::format("S, I, D: substitutions, insertions, deletions; of {}, {}, {}",
                                    counted(floor.characters.length, "character"), counted(floor.words.length, "word"),
                                    counted(floor.syllables.length, "syllable")));
}

void add_digit_rows(ScoreTable& table, std::span<const ScoreColumn> columns) {
  for (const DigitMeasure& measure : kDigitMeasures) {
    std::vector<std::string>& row = table.rows.emplace_back(1, std::string(measure.name));
    for (const ScoreColumn& column : columns) {
      const std::optional<DigitChanges> total = total_changes(*column.sheet);
      const int64_t count = total ? (*total).*measure.count : 0;
      row.push_back(total ? fmt::format("{} ({} of {})", format_score(measure.name, total->share(count)), count,
                                        total->right_before)
                          : "-");
    }
    row.resize(table.rows.front().size(), "-");
  }
  table.notes.emplace_back(
      "Of the digits read rightly before restoration: altered are read wrongly, replaced as another digit");
}

}  // namespace

std::string format_score(std::string_view measure, std::optional<double> score) {
  if (!score) return "-";
  return fmt::format("{:.{}f}", *score,
                     measure.ends_with("psnr") || measure.starts_with("drd") ? 3
                     : measure == "false_ink"                                ? 5
                                                                             : 4);
}

ScoreTable tabulate(std::span<const ScoreColumn> columns) {
  ScoreTable table;
  table.rows.emplace_back(1, "measure");
  for (const ScoreColumn& column : columns) table.rows[0].push_back(column.title);
  const ScoreSheet& last = *columns.back().sheet;
  for (const Measure& measure : measures_of(last)) {
    add_image_row(table, columns, measure, measure.why_left_out, measure.only_on_forms);
  }
  for (const AddedScore& measure : added_to(last)) add_image_row(table, columns, measure, "too small for it", true);
  if (const auto floor = total_edits(last, &ScoredPage::floor)) add_text_rows(table, columns, *floor);
  if (total_changes(last)) add_digit_rows(table, columns);
  return table;
}

std::string to_plain_text(const ScoreTable& table) {
  std::vector<size_t> widths(table.rows[0].size());
  for (const auto& row : table.rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : table.rows) {
    for (size_t i = 0; i + 1 < row.size(); ++i) text += fmt::format("{:<{}}  ", row[i], widths[i]);
    text += row.back() + "\n";
  }
  for (const std::string& note : table.notes) text += note + "\n";
  return text;
}

}  // namespace inkmend
