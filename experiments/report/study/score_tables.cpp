#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "experiments/process/progress.h"
#include "experiments/report/study/tables.h"
#include "experiments/statistics/resampling.h"

namespace inkmend {
namespace {

// A value that is not 0 never reads as 0.
std::string format_value(const Column& column, double value, const char* plus = "") {
  std::string digits = format_score(column.name, std::abs(value));
  if (value != 0 && digits.find_first_not_of("0.") == std::string::npos)
    digits = fmt::format("{:.1g}", std::abs(value));
  return (value < 0 ? "−" : value > 0 ? plus : "") + digits;
}

std::string describe_runs(const VariantScores& variant) {
  const int seeds = static_cast<int>(variant.by_seed.size()), missing = seeds - variant.finished - variant.failed;
  if (variant.failed == seeds) return "failed";
  if (missing == seeds) return "missing";
  return fmt::format("{} of {}{}{}", variant.finished, counted(seeds, "seed"),
                     variant.failed > 0 ? fmt::format(", {} failed", variant.failed) : "",
                     missing > 0 ? fmt::format(", {} missing", missing) : "");
}

Cell name_cell(const Analysis& analysis, const VariantScores& variant) {
  Cell cell{variant.name() + (variant.convergence.is_still_improving() ? " ‡" : "")};
  if (&variant == &analysis.reference()) cell.details.emplace_back("(reference)");
  if (variant.finished < analysis.seeds()) cell.details.push_back(fmt::format("({})", describe_runs(variant)));
  return cell;
}

Table start_table(const Analysis& analysis, const char* name, const std::string& title) {
  Table table{name, analysis.title() + ": " + title, {"variant"}};
  for (const Column& column : analysis.columns) table.headings.push_back(column.heading());
  return table;
}

void add_verdict_notes(Table& table, const Analysis& analysis) {
  const auto& variants = analysis.variants;
  if (variants.size() > 1) {
    table.notes.push_back(
        fmt::format("Bold is better than “{}”, and italic is worse, at the 5% level after Holm's correction for the {} "
                    "in each column. The rest is undecided, which does not mean equal.",
                    analysis.reference().name(), counted(analysis.comparisons, "comparison")));
  }
  if (std::any_of(variants.begin(), variants.end(), [](auto& one) { return one.convergence.is_still_improving(); })) {
    table.notes.push_back(fmt::format(
        "‡ Still improving quickly: its loss fell by more than {:.0f}% in the second half of training, or its "
        "checkpoints are gone. To beat it at this budget says nothing of a longer one.",
        100 * kQuickFall));
  }
}

// A row without runs. One without values is left out.
template <class ValueOf>
void add_context(Table& table, const Analysis& analysis, const std::string& label, const char* kind,
                 const std::string& variant, const ValueOf& value_of) {
  Row row{{{label}}, true};
  CsvRow data{variant, kind};
  bool has_values = false;
  for (size_t i = 0; i < analysis.columns.size(); ++i) {
    const std::optional<double> value = value_of(i);
    has_values |= value.has_value();
    row.cells.push_back({value ? format_value(analysis.columns[i], *value) : kNoValue});
    data.insert(data.end(), {value, {}, {}});
  }
  if (!has_values) return;
  table.rows.push_back(row);
  table.data.push_back(data);
}

struct TestSet {
  const VariantScores* first_user;
  const Results* results;
  std::vector<Quantity> input;
};

// Those whose inputs score alike are one.
std::vector<TestSet> test_sets(const Analysis& analysis) {
  std::vector<TestSet> sets;
  std::set<std::string> seen;
  for (const VariantScores& variant : analysis.variants) {
    if (variant.finished == 0) continue;
    const ScoredRun& run = *variant.runs()[0];
    const TestSet set{&variant, &run.outcome->results, quantities_in(run.outcome->results.input, analysis.columns)};
    std::string key = run.test_set;
    for (const Quantity& one : set.input)
      key += format_score(one.name, one.value()) + format_score(one.name, one.floor);
    if (seen.insert(key).second) sets.push_back(set);
  }
  return sets;
}

Cell score_cell(const Analysis& analysis, const VariantScores& variant, size_t column) {
  const Score& score = variant.scores[column];
  const std::string dagger = score.lacks_pages ? "†" : "";
  if (!score.over_runs.mean) return {kNoValue + dagger};
  Cell cell{format_value(analysis.columns[column], *score.over_runs.mean) + dagger, {}, score.difference.verdict};
  if (score.deviation) cell.details.push_back("± " + format_value(analysis.columns[column], *score.deviation));
  if (score.over_runs.count < analysis.seeds() && !variant.has_one_run) {
    cell.details.push_back(fmt::format("({})", counted(score.over_runs.count, "seed")));
  }
  return cell;
}

void add_variant(Table& table, const Analysis& analysis, const VariantScores& variant) {
  Row row{{name_cell(analysis, variant)}};
  if (variant.has_one_run && variant.finished > 0) row.cells[0].details.emplace_back("(one run for all seeds)");
  CsvRow data{variant.name(), variant.finished > 0 ? "variant" : variant.failed > 0 ? "failed" : "missing"};
  for (size_t i = 0; i < analysis.columns.size(); ++i) {
    const Score& score = variant.scores[i];
    row.cells.push_back(score_cell(analysis, variant, i));
    data.insert(data.end(), {score.over_runs.mean, score.deviation, score.over_runs.count});
  }
  table.rows.push_back(row);
  table.data.push_back(data);
  add_context(table, analysis, "(in the paper)", "paper", variant.name(), [&](size_t i) {
    const auto figure = variant.variant->paper.find(analysis.columns[i].name);
    return figure != variant.variant->paper.end() ? std::optional(figure->second) : std::nullopt;
  });
}

Cell difference_cell(const Analysis& analysis, const Column& column, const Difference& difference) {
  if (!difference.value) return {kNoValue};
  Cell cell{format_value(column, *difference.value, "+"), {}, difference.verdict};
  if (difference.interval) {
    cell.details.push_back(fmt::format("[{}, {}]{}", format_value(column, difference.interval->low),
                                       format_value(column, difference.interval->high),
                                       difference.pages > 0 && analysis.seeds() > 1 ? "§" : ""));
  }
  cell.details.push_back(!difference.holm_p          ? fmt::format("({})", difference.why_untested)
                         : difference.holm_p < 0.001 ? "p < 0.001"
                                                     : fmt::format("p = {:.3f}", *difference.holm_p));
  if (difference.seeds < analysis.seeds())
    cell.details.push_back(fmt::format("({})", counted(difference.seeds, "seed")));
  return cell;
}

CsvRow difference_data(const Analysis& analysis, const VariantScores& variant, size_t column) {
  constexpr std::array kVerdicts{"undecided", "better", "worse"};
  const Difference& found = variant.scores[column].difference;
  const Interval interval = found.interval.value_or(Interval{NAN, NAN});
  CsvRow data{variant.name(), analysis.reference().name(), analysis.columns[column].name, found.value};
  data.insert(data.end(), {interval.low, interval.high, !found.interval ? "" : found.pages > 0 ? "pages" : "seeds"});
  data.insert(data.end(), {found.seeds, found.pages > 0 ? CsvCell(found.pages) : CsvCell(), found.p, found.holm_p});
  data.insert(data.end(), {kVerdicts[static_cast<size_t>(found.verdict)], found.why_untested});
  return data;
}

}  // namespace

Table score_table(const Analysis& analysis) {
  Table table = start_table(analysis, "scores", "scores");
  const char* over = analysis.seeds() == 1 ? "pages" : "seeds";
  CsvRow& headings = table.data.emplace_back(CsvRow{"variant", "row"});
  for (const Column& column : analysis.columns) {
    headings.insert(headings.end(), {column.name, column.name + "_sd_over_" + over, column.name + "_runs"});
  }
  const std::vector<TestSet> sets = test_sets(analysis);
  const auto add_row_of = [&](const TestSet& set, const std::string& label, const char* kind, const auto& value_of) {
    const std::string user = sets.size() > 1 ? set.first_user->name() : "";
    add_context(table, analysis, user.empty() ? label : label + " of " + user, kind, user, value_of);
  };
  for (const TestSet& set : sets) {
    const std::vector<Quantity> blank = quantities_in(set.results->blank, analysis.columns);
    add_row_of(set, "empty blank", "blank", [&](size_t i) { return blank[i].value(); });
    add_row_of(set, "input", "input", [&](size_t i) { return set.input[i].value(); });
  }
  bool lacks_pages = false;
  for (const VariantScores& variant : analysis.variants) {
    add_variant(table, analysis, variant);
    for (const Score& score : variant.scores) lacks_pages |= score.lacks_pages;
  }
  for (const TestSet& set : sets) {
    add_row_of(set, "clean pages (OCR floor)", "floor", [&](size_t i) { return set.input[i].floor; });
  }
  table.notes.push_back(analysis.seeds() == 1
                            ? "Mean ± standard deviation over the test pages, for one seed."
                            : fmt::format("Mean ± standard deviation over {} seeds.", analysis.seeds()));
  add_verdict_notes(table, analysis);
  if (lacks_pages)
    table.notes.emplace_back(
        "† Without the pages that lack the measure, as one that equals its clean page lacks a PSNR.");
  return table;
}

Table difference_table(const Analysis& analysis) {
  Table table = start_table(analysis, "differences", "differences from " + analysis.reference().name());
  table.data.push_back({"variant", "reference", "measure", "difference", "low", "high", "interval_over", "seeds",
                        "pages", "p", "p_holm", "verdict", "why_untested"});
  table.has_long_details = true;
  bool over_pages = false;
  for (const VariantScores& variant : analysis.variants) {
    if (&variant == &analysis.reference()) continue;
    Row& row = table.rows.emplace_back(Row{{name_cell(analysis, variant)}});
    for (size_t i = 0; i < analysis.columns.size(); ++i) {
      row.cells.push_back(difference_cell(analysis, analysis.columns[i], variant.scores[i].difference));
      table.data.push_back(difference_data(analysis, variant, i));
      over_pages |= variant.scores[i].difference.pages > 0;
    }
  }
  if (analysis.seeds() > 1) {
    table.notes.emplace_back(
        "Variant less reference, with the 95% t interval of the paired differences over the seeds that both have "
        "finished. It holds for these test pages.");
  }
  if (over_pages) {
    table.notes.push_back(fmt::format(
        "{} 95% bootstrap interval over the test pages, and a paired permutation test ({} draws each). Both leave out "
        "the variance of training: another seed may well fall outside.",
        analysis.seeds() > 1 ? "§ From one run of each: the" : "Variant less reference, with the", kResamples));
  }
  table.notes.emplace_back("The p-values are corrected for the number of comparisons, and the intervals are not.");
  add_verdict_notes(table, analysis);
  return table;
}

}  // namespace inkmend
