#include "experiments/training/loop.h"

#include <algorithm>
#include <cmath>

#include "experiments/process/progress.h"
#include "experiments/ranks/agreement.h"
#include "experiments/training/pooling.h"
#include "experiments/training/run_folder.h"
#include "experiments/training/stop_signals.h"
#include "kernels/core/error.h"
#include "kernels/core/program.h"

namespace inkmend {
namespace {

constexpr double kSecondsInChunk = 0.2;
constexpr int64_t kStepsInShownLoss = 50;

bool is_finite(const NamedTensors& tensors) {
  return std::all_of(tensors.begin(), tensors.end(), [](const auto& named) {
    const std::vector<float>& values = named.second.values;
    return std::all_of(values.begin(), values.end(), [](float value) { return std::isfinite(value); });
  });
}

std::string describe_loss(const History& history) {
  const int64_t count = std::min(history.steps(), kStepsInShownLoss);
  return fmt::format("loss {:.5f}", history.mean_loss(history.steps() - count, count));
}

}  // namespace

TrainingLoop::TrainingLoop(Model& model, const Config& config, PairSet& pages)
    : model_(model),
      group_(model.device().group()),
      config_(config),
      train_pages_(move_to_pool(model, pages.train)),
      trainer_(model, train_pages_, config.trainer) {
  say(fmt::format("A step holds {:.1f} MiB beside the weights and pages; activations are {}.",
                  static_cast<double>(trainer_.program().arena_bytes()) / (1 << 20),
                  trainer_.recomputes() ? "recomputed to fit" : "kept"));
  if (pages.val.empty()) {
    if (config.schedule.patience > 0) say("There are no validation pages, so train.patience has no effect.");
    return;
  }
  val_pages_.emplace(move_to_pool(model, pages.val));
  validator_.emplace(model, *val_pages_, config.trainer.batch, config.trainer.patch, config.schedule.val_batches,
                     config.data.seed, config.trainer.ink_share);
}

Checkpoint TrainingLoop::run(const std::filesystem::path& folder, const std::string& run_id,
                             double checkpoint_seconds) {
  const StopSignals signals;
  file_ = folder / kCheckpointName;
  start_from_checkpoint(run_id);
  const History& history = current_.history;
  std::optional<MetricsLog> log;
  if (group_.leads()) log.emplace(folder, config_, history);
  Progress progress("steps", config_.schedule.steps(), history.steps());
  const double earlier_seconds = current_.seconds;
  Stopwatch since_start, since_saved;
  int signal = agree();
  for (const Lockstep watched(group_); !training_is_over(history, config_) && signal == 0; signal = agree()) {
    try {
      advance();
    } catch (const ConnectionLost&) {
      throw;
    } catch (const std::runtime_error& error) {
      if (!group_.leads()) throw;
      saver_.wait();
      if (saved_step_ == 0) throw;
      fail("{}\n{} still holds step {}.", error.what(), file_.string(), saved_step_);
    }
    current_.seconds = earlier_seconds + since_start.seconds();
    progress.show(history.steps(), describe_loss(history));
    if (!group_.leads()) continue;
    // The device never waits for the disk: what cannot be written now is written later.
    if (!log->busy()) log->catch_up(history);
    if (since_saved.seconds() >= checkpoint_seconds && !saver_.busy()) {
      save();
      since_saved = {};
    }
  }
  if (group_.leads()) {
    saver_.wait();
    if (saved_step_ != history.steps()) save();
    saver_.wait();
    log->catch_up(history);
    log->wait();
  }
  signal = agree();  // launchers kill all ranks once one has ended, so none may end before the leader has saved
  if (signal != 0) {
    throw Interrupted(signal, fmt::format("stopped after step {}; run the same command to go on from {}",
                                          history.steps(), file_.string()));
  }
  current_.state = trainer_.state();
  return std::move(current_);
}

void TrainingLoop::start_from_checkpoint(const std::string& run_id) {
  const std::string here = model_.device().description();
  if (!leaders_choice(group_, std::filesystem::exists(file_))) {
    current_ = {.run_id = run_id, .computed_on = here};
    return;
  }
  current_ = read_checkpoint(file_);
  require_same(group_, "step in " + file_.string(), std::to_string(current_.state.step));
  if (current_.run_id != run_id) {
    fail("{}: belongs to another run; put back this run's own, or delete it to train from the start", file_.string());
  }
  trainer_.resume(current_.state);
  saved_step_ = current_.state.step;
  current_.state = {};
  say(fmt::format("Resuming after step {} of {}.", saved_step_, config_.schedule.steps()));
  if (training_is_over(current_.history, config_)) return;  // so the results name where it was trained
  if (current_.computed_on != here && saved_step_ > 0) {
    say(fmt::format("The earlier steps ran on {}, so the bits will differ from those of an unbroken run.",
                    current_.computed_on));
  }
  current_.computed_on = here;
}

void TrainingLoop::advance() {
  History& history = current_.history;
  const int64_t left_in_epoch = config_.schedule.steps_per_epoch - history.steps() % config_.schedule.steps_per_epoch;
  const int64_t steps = std::min(chunk_, left_in_epoch);
  const Stopwatch stopwatch;
  for (const StepRecord& record : trainer_.advance(steps)) {
    history.loss.push_back(record.loss);
    history.gradient_norm.push_back(record.gradient_norm);
  }
  const double fitting = kSecondsInChunk * static_cast<double>(steps) / std::max(stopwatch.seconds(), 1e-6);
  chunk_ = std::max<int64_t>(1, std::llround(fitting));
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  history.unix_time.resize(history.loss.size(), now.count());
  if (steps == left_in_epoch) end_epoch();
}

// Clocks and signals differ from rank to rank, so all take the shortest chunk, and return a signal that any has had.
int TrainingLoop::agree() {
  int64_t votes[] = {-chunk_, StopSignals::received()};
  group_.largest(votes);
  chunk_ = -votes[0];
  return static_cast<int>(votes[1]);
}

void TrainingLoop::end_epoch() {
  History& history = current_.history;
  const int epoch = finished_epochs(history, config_);
  std::string validation;
  if (validator_) {
    const double loss = validator_->loss();
    if (!std::isfinite(loss)) fail("the validation loss is not finite after step {}; lower train.lr", history.steps());
    history.val_loss.push_back(loss);
    const bool is_best = history.best_epoch() == epoch;
    if (is_best && config_.schedule.patience > 0) current_.best_weights = model_.weights();
    validation = fmt::format("  validation {:.5f}{}", loss, is_best ? " (best)" : "");
  }
  say(fmt::format("epoch {}/{}  loss {:.5f}{}", epoch, config_.schedule.epochs,
                  summarise_epoch(history, config_, epoch).train_loss, validation));
}

void TrainingLoop::save() {
  Checkpoint snapshot = current_;
  snapshot.state = trainer_.state();
  saver_.add([this, checkpoint = std::move(snapshot)] {
    // An update can overflow although its loss was finite. The next step reports that; the good file must stay.
    if (!is_finite(checkpoint.state.weights) || !is_finite(checkpoint.state.second_moments)) return;
    write_checkpoint(file_, checkpoint);
    saved_step_ = checkpoint.state.step;
  });
}

}  // namespace inkmend
