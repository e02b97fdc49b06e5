// The folder of one run. It stays locked while this object lives, and run.json says which run it belongs to.
#pragma once
#include <filesystem>
#include <optional>

#include "experiments/config/config.h"
#include "experiments/files/file_lock.h"
#include "experiments/restoration/form_choice.h"
#include "experiments/training/run_record.h"

namespace inkmend {

inline constexpr const char *kRecordName = "run.json", *kCheckpointName = "checkpoint.h5",
                            *kResultsName = "results.json", *kReportName = "report.html", *kKeptPagesName = "restored";

bool run_is_finished(const std::filesystem::path& folder, bool with_pages);

class RunFolder {
 public:
  // Makes the folder if need be. Throws if it holds other files or a run of another config, or another process has it.
  // If `config` was read from the folder's own config.yaml, that file is left as it is.
  RunFolder(std::filesystem::path path, const Config& config, const std::filesystem::path& config_file);

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path model_file() const { return path_ / kModelName; }
  std::filesystem::path report_file() const { return path_ / kReportName; }
  std::filesystem::path results_file() const { return path_ / kResultsName; }

  // Throws if the run began with other content. Each fingerprint is filed under the key that names its source.
  void check_inputs(const Fingerprints& inputs) const;

  // Makes the folder this run's, if it was not yet, and notes the versions and hardware of this start.
  // While it has results, the record goes on naming the measures and the OCR command that gave them.
  void claim(const Fingerprints& inputs, const Device& device);
  const RunRecord& record() const { return record_; }  // once claimed

  // As restored/NAME.png. That folder appears whole.
  void keep_pages(std::span<const PagePair> pages, std::span<const cv::Mat> restored) const;

  // Returns whether there were results. They become results-N.json and config-N.yaml, and the record follows the
  // config.
  bool set_results_aside();

 private:
  bool is_claimed() const { return !record_.id.empty(); }
  void write_record() const;

  std::filesystem::path path_;
  std::string config_yaml_;  // what the record is to hold
  bool spares_config_file_ = false;
  std::optional<FolderLock> lock_;
  RunRecord record_;
};

}  // namespace inkmend
