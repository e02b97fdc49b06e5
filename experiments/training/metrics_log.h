// metrics.csv and the TensorBoard events of a run.
#pragma once
#include <filesystem>

#include "experiments/process/task_queue.h"
#include "experiments/training/history.h"

namespace inkmend {

class MetricsLog {
 public:
  // Writes both anew from `history`, which drops whatever a killed process logged after its last checkpoint.
  // Keeps a reference to the config.
  MetricsLog(const std::filesystem::path& folder, const Config& config, const History& history);

  // Logs what `history` has gained, on another thread.
  void catch_up(const History& history);
  bool busy() const { return writer_.busy(); }
  void wait() { writer_.wait(); }

 private:
  std::string new_events(const History& history) const;
  void add_rows(const History& history);

  const Config& config_;
  std::filesystem::path csv_file_, event_file_;
  std::string csv_;
  int64_t logged_steps_ = 0;
  TaskQueue writer_{1};
};

}  // namespace inkmend
