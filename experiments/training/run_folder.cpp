#include "experiments/training/run_folder.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "data/files/atomic_file.h"
#include "data/files/atomic_folder.h"
#include "data/pages/page_writer.h"
#include "data/parallel.h"
#include "experiments/datasets/dataset.h"
#include "experiments/process/environment.h"
#include "experiments/ranks/meeting.h"
#include "experiments/training/fingerprint.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

constexpr const char* kConfigName = "config.yaml";

// Whether a start that ended before its claim can have left this, be it whole or still under its hidden name.
bool precedes_claim(const std::string& name) {
  const auto is_aside_of = [&](const std::string& file) { return name.starts_with("." + file); };
  return name == kLockName || name.starts_with(kMeetingName) || name == kDatasetName || is_aside_of(kDatasetName) ||
         is_aside_of(kRecordName);
}

void refuse_foreign_files(const fs::path& folder) {
  if (!fs::is_directory(folder)) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    if (precedes_claim(name)) continue;
    if (fs::exists(folder / kRecordName)) return;
    fail("{} holds {} but is not an inkmend run; give --out a new or empty folder", folder.string(), name);
  }
}

}  // namespace

bool run_is_finished(const fs::path& folder, bool with_pages) {
  return fs::exists(folder / kResultsName) && fs::exists(folder / kModelName) && fs::exists(folder / kReportName) &&
         (!with_pages || fs::exists(folder / kKeptPagesName));
}

RunFolder::RunFolder(fs::path path, const Config& config, const fs::path& config_file)
    : path_(std::move(path)), config_yaml_(to_yaml(config)) {
  refuse_foreign_files(path_);
  lock_.emplace(path_);
  std::error_code absent;
  spares_config_file_ = fs::equivalent(config_file, path_ / kConfigName, absent);
  const fs::path record_file = path_ / kRecordName;
  if (!fs::exists(record_file)) return;
  record_ = read_run_record(record_file);
  Config was = parse_config(record_.config, record_file);
  const std::vector<std::string> changed = differences(was, config);
  if (!changed.empty()) {
    fail("{} holds a run made from another config: {}; give --out another folder, or delete that one", path_.string(),
         fmt::join(changed, ", "));
  }
  // The record follows the keys that may change.
  const std::string before = to_yaml(was);
  was.measures = config.measures;
  was.ocr.command = config.ocr.command;
  config_yaml_ = to_yaml(was) == before ? record_.config : to_yaml(was);
}

void RunFolder::check_inputs(const Fingerprints& inputs) const {
  if (!is_claimed()) return;
  for (const auto& [key, content] : inputs) {
    const auto was = record_.inputs.find(key);
    if (was != record_.inputs.end() && was->second == content) continue;
    fail("{} holds a run that began with other content in {}; put that back, or give --out another folder",
         path_.string(), key);
  }
}

void RunFolder::claim(const Fingerprints& inputs, const Device& device) {
  if (!is_claimed()) {
    std::string identity = config_yaml_;
    for (const auto& input : inputs) identity += input.second;
    record_ = {.id = fingerprint(identity), .config = config_yaml_, .inputs = inputs};
  }
  const Environment here{inkmend_version(), describe_machine(), device.description(), library_versions()};
  if (record_.environments.empty() || record_.environments.back() != here) record_.environments.push_back(here);
  if (!fs::exists(results_file())) record_.config = config_yaml_;
  write_record();
}

void RunFolder::keep_pages(std::span<const PagePair> pages, std::span<const cv::Mat> restored) const {
  const AtomicFolder kept(path_ / kKeptPagesName);
  for_each_in_parallel(static_cast<int>(pages.size()),
                       [&](int i) { write_png(kept.place() / (pages[i].name + ".png"), restored[i], pages[i].dpi); });
  kept.finish();
}

bool RunFolder::set_results_aside() {
  if (!fs::exists(results_file())) return false;
  int number = 1;
  const auto earlier = [&] { return path_ / fmt::format("results-{}.json", number); };
  while (fs::exists(earlier())) ++number;
  write_file(path_ / fmt::format("config-{}.yaml", number), record_.config);
  std::error_code error;
  fs::rename(results_file(), earlier(), error);
  if (error) fail("cannot write {}: {}", earlier().string(), error.message());
  record_.config = config_yaml_;
  write_record();
  return true;
}

void RunFolder::write_record() const {
  write_run_record(path_ / kRecordName, record_);
  if (!spares_config_file_) write_file(path_ / kConfigName, record_.config);
}

}  // namespace inkmend
