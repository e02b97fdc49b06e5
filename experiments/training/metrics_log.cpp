#include "experiments/training/metrics_log.h"

#include <cerrno>
#include <ctime>
#include <fstream>

#include "data/files/atomic_file.h"
#include "experiments/files/stored_file.h"
#include "experiments/training/tensorboard.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kEventsPrefix = "events.out.tfevents.", kEventsSuffix = ".inkmend";

// TensorBoard follows an open file, so a live one has to grow in place. It skips a record that a kill cut short.
void append(const fs::path& file, const std::string& bytes) {
  std::ofstream out(file, std::ios::binary | std::ios::app);
  out << bytes << std::flush;
  if (!out) fail("cannot write {}: {}", file.string(), std::generic_category().message(errno));
}

void remove_events(const fs::path& folder) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    // Not by the ends of the name, so that one which a kill left aside goes too.
    if (name.find(kEventsPrefix) != std::string::npos && name.find(kEventsSuffix) != std::string::npos) {
      fs::remove(entry.path());
    }
  }
}

}  // namespace

MetricsLog::MetricsLog(const fs::path& folder, const Config& config, const History& history)
    : config_(config),
      csv_file_(folder / "metrics.csv"),
      // A running TensorBoard moves on only to a later name.
      event_file_(folder / fmt::format("{}{}{}", kEventsPrefix, std::time(nullptr), kEventsSuffix)),
      csv_("epoch,step,train_loss,val_loss,lr,gradient_norm,format_version\n") {
  remove_events(folder);
  const double start = history.unix_time.empty() ? static_cast<double>(std::time(nullptr)) : history.unix_time.front();
  write_file(event_file_, version_event(start) + new_events(history));
  add_rows(history);
  write_file(csv_file_, csv_);
  logged_steps_ = history.steps();
}

void MetricsLog::catch_up(const History& history) {
  const size_t old_size = csv_.size();
  add_rows(history);
  writer_.add([this, events = new_events(history), csv = csv_.size() > old_size ? csv_ : ""] {
    append(event_file_, events);
    if (!csv.empty()) write_file(csv_file_, csv);
  });
  logged_steps_ = history.steps();
}

std::string MetricsLog::new_events(const History& history) const {
  std::string events;
  for (int64_t step = logged_steps_ + 1; step <= history.steps(); ++step) {
    const auto log = [&](std::string_view tag, double value) {
      events += scalar_event(history.unix_time[step - 1], step, tag, value);
    };
    log("step/loss", history.loss[step - 1]);
    if (step % config_.schedule.steps_per_epoch != 0) continue;
    const EpochSummary epoch =
        summarise_epoch(history, config_, static_cast<int>(step / config_.schedule.steps_per_epoch));
    log("epoch/train_loss", epoch.train_loss);
    if (epoch.val_loss) log("epoch/val_loss", *epoch.val_loss);
    log("epoch/lr", config_.trainer.rates.at(step - 1));
    log("epoch/gradient_norm", epoch.gradient_norm);
  }
  return events;
}

void MetricsLog::add_rows(const History& history) {
  const int logged = static_cast<int>(logged_steps_ / config_.schedule.steps_per_epoch);
  for (int number = logged + 1; number <= finished_epochs(history, config_); ++number) {
    const EpochSummary epoch = summarise_epoch(history, config_, number);
    csv_ += fmt::format("{},{},{},{},{},{},{}\n", epoch.epoch, epoch.step, epoch.train_loss,
                        epoch.val_loss ? fmt::format("{}", *epoch.val_loss) : "",
                        config_.trainer.rates.at(epoch.step - 1), epoch.gradient_norm, kRunFormatVersion);
  }
}

}  // namespace inkmend
