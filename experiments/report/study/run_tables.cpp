#include <fmt/format.h>

#include <array>
#include <set>

#include "experiments/process/progress.h"
#include "experiments/report/study/tables.h"

namespace inkmend {
namespace {

template <class ValueOf>
Sample over_runs(const VariantScores& variant, const ValueOf& value_of) {
  std::vector<double> values;
  for (const ScoredRun* run : variant.runs()) values.push_back(static_cast<double>(value_of(run->outcome->results)));
  return sample_of(values);
}

Cell whole_number(const Sample& sample) {
  if (!sample.mean) return {kNoValue};
  Cell cell{fmt::format("{:.0f}", *sample.mean)};
  if (sample.deviation > 0) cell.details.push_back(fmt::format("± {:.1f}", *sample.deviation));
  return cell;
}

// "26.8 M"
std::string with_prefix(double value) {
  constexpr std::array kPrefixes{"", " k", " M", " G", " T", " P"};
  size_t thousands = 0;
  for (; value >= 999.5 && thousands + 1 < kPrefixes.size(); ++thousands) value /= 1000;
  return fmt::format("{:.3g}{}", value, kPrefixes[thousands]);
}

std::string describe_ending(const Convergence& convergence) {
  if (!convergence.fall.mean) return kNoValue;
  if (convergence.is_still_improving()) return "still improving quickly ‡";
  if (convergence.stopped_early == 0) return "levelling off";
  return fmt::format("stopped early in {} of {}", convergence.stopped_early, counted(convergence.fall.count, "run"));
}

Cell fall_cell(const Convergence& convergence) {
  if (!convergence.fall.mean) return {kNoValue};
  Cell cell{fmt::format("{:.1f}%", 100 * *convergence.fall.mean)};
  if (convergence.fall.deviation) cell.details.push_back(fmt::format("± {:.1f}", 100 * *convergence.fall.deviation));
  if (convergence.by_training_loss) cell.details.emplace_back("(training loss)");
  return cell;
}

}  // namespace

Sample training_seconds(const VariantScores& variant) {
  return over_runs(variant, [](const Results& results) { return results.train_seconds; });
}

Table training_table(const Analysis& analysis) {
  Table table{"training", analysis.title() + ": training"};
  table.headings = {"variant", "model", "runs", "steps", "batch", "patch", "kept epoch", "late fall of loss", "ending"};
  table.data.push_back({"variant", "model", "runs", "steps", "batch", "patch", "kept_epoch", "late_fall",
                        "late_fall_sd", "late_fall_of", "stopped_early", "still_improving"});
  for (const VariantScores& variant : analysis.variants) {
    if (variant.size.parameters == 0) continue;
    const Config& config = variant.variant->config;
    const Convergence& convergence = variant.convergence;
    const Sample steps = over_runs(variant, [](const Results& results) { return results.steps; });
    const Sample kept = over_runs(variant, [](const Results& results) { return results.kept_epoch; });
    Row row{{{variant.name()}, {config.model.name}, {std::to_string(steps.count)}, whole_number(steps)}};
    if (steps.mean != config.schedule.steps()) {
      row.cells.back().details.push_back(fmt::format("(of {})", config.schedule.steps()));
    }
    row.cells.insert(row.cells.end(), {{std::to_string(config.trainer.batch)}, {std::to_string(config.trainer.patch)}});
    row.cells.insert(row.cells.end(), {whole_number(kept), fall_cell(convergence), {describe_ending(convergence)}});
    table.rows.push_back(row);
    table.data.push_back({variant.name(), config.model.name, steps.count, steps.mean, config.trainer.batch,
                          config.trainer.patch, kept.mean, convergence.fall.mean, convergence.fall.deviation,
                          convergence.by_training_loss ? "training" : "validation", convergence.stopped_early,
                          convergence.is_still_improving()});
  }
  table.notes.push_back(fmt::format(
      "The late fall is how much the lowest validation loss fell in the second half of training, as mean ± standard "
      "deviation over seeds. More than {:.0f}% is quick, unless every run stopped early. A cosine schedule flattens "
      "the very end of any curve, so a flat end proves nothing.",
      100 * kQuickFall));
  return table;
}

Table cost_table(const Analysis& analysis) {
  Table table{"cost", analysis.title() + ": cost"};
  table.headings = {"variant", "parameters", "FLOPs a pixel", "FLOPs a patch", "training time", "device"};
  table.data.push_back({"variant", "parameters", "pixel_flops", "patch_flops", "train_seconds", "runs", "device"});
  for (const VariantScores& variant : analysis.variants) {
    const Size& size = variant.size;
    const Sample seconds = training_seconds(variant);
    std::set<std::string> used;
    for (const ScoredRun* run : variant.runs()) used.insert(run->outcome->results.device);
    const std::string devices = fmt::to_string(fmt::join(used, "; "));
    Cell time{seconds.mean > 0 ? format_duration(*seconds.mean) : kNoValue};
    if (seconds.mean > 0 && seconds.count < analysis.seeds()) {
      time.details.push_back(fmt::format("({})", counted(seconds.count, "seed")));
    }
    table.rows.push_back({{{variant.name()},
                           {std::to_string(size.parameters)},
                           {with_prefix(size.pixel_flops)},
                           {with_prefix(size.patch_flops)},
                           time,
                           {devices}}});
    table.data.push_back(
        {variant.name(), size.parameters, size.pixel_flops, size.patch_flops, seconds.mean, seconds.count, devices});
  }
  table.notes.emplace_back(
      "FLOPs are those of restoring, and a multiply-add is two. The time is the mean of a run by the clock, so it "
      "depends on what else the machine did.");
  return table;
}

std::vector<CsvRow> run_rows(const Analysis& analysis) {
  constexpr std::array kStates{"missing", "failed", "finished"};
  std::vector<CsvRow> rows{{"variant", "family"}};
  const std::vector<GridValue>& keys = analysis.variants[0].variant->grid;
  for (const GridValue& value : keys) rows[0].emplace_back(value.key);
  rows[0].insert(rows[0].end(), {"seed", "state", "run", "failure", "steps", "kept_epoch", "test_pages"});
  for (const Column& column : analysis.columns) rows[0].emplace_back(column.name);
  for (size_t i = 0; i < analysis.variants.size(); ++i) {
    const VariantScores& variant = analysis.variants[i];
    for (size_t seed = 0; seed < variant.by_seed.size(); ++seed) {
      const RunOutcome& run = analysis.outcomes.runs[i][seed];
      CsvRow row{variant.name(), variant.variant->family};
      for (const GridValue& value : variant.variant->grid) {
        row.push_back(value.number ? CsvCell(value.number) : CsvCell(value.text));
      }
      row.insert(row.end(),
                 {run.seed, kStates[static_cast<size_t>(run.state)], run.folder.filename().string(), run.failure});
      if (const std::optional<ScoredRun>& scored = variant.by_seed[seed]) {
        row.insert(row.end(), {run.results.steps, run.results.kept_epoch, run.results.restored.size()});
        for (const Quantity& quantity : scored->quantities) row.emplace_back(quantity.value());
      }
      row.resize(rows[0].size());
      rows.push_back(row);
    }
  }
  return rows;
}

std::vector<CsvRow> epoch_rows(const Analysis& analysis) {
  std::vector<CsvRow> rows{{"variant", "seed", "epoch", "step", "train_loss", "val_loss"}};
  for (const VariantScores& variant : analysis.variants) {
    const Config& config = variant.variant->config;
    for (const ScoredRun* run : variant.runs()) {
      const History& history = run->outcome->history;
      for (int epoch = 1; history.steps() > 0 && epoch <= finished_epochs(history, config); ++epoch) {
        const EpochSummary summary = summarise_epoch(history, config, epoch);
        rows.push_back({variant.name(), run->outcome->seed, epoch, summary.step, summary.train_loss, summary.val_loss});
      }
    }
  }
  return rows;
}

}  // namespace inkmend
