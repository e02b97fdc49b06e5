#include "tests/experiments/faults/snapshot.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <cstring>
#include <sstream>

#include "experiments/training/checkpoint.h"
#include "experiments/training/fingerprint.h"

namespace inkmend {
namespace {

constexpr std::string_view kEvents = "events.out.tfevents.";

std::string timeless_checkpoint(const fs::path& file) {
  const Checkpoint read = read_checkpoint(file);
  return fmt::format("{} {} {} {} {} {} {} {} {}", read.state.step, read.run_id, fingerprint(read.state.weights),
                     fingerprint(read.state.first_moments), fingerprint(read.state.second_moments),
                     fingerprint(read.best_weights), read.history.loss, read.history.gradient_norm,
                     read.history.val_loss);
}

std::string timeless_results(const std::string& text) {
  std::string kept;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (count_of(line, "\"train_seconds\"") + count_of(line, "\"content_hash\"") == 0) kept += line + "\n";
  }
  return kept;
}

// "12 s" becomes " s".
std::string without_durations(const std::string& text) {
  std::string kept;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text.compare(i, 2, " s") == 0 && !std::isalpha(static_cast<unsigned char>(text[i + 2]))) {
      kept.erase(kept.find_last_not_of("0123456789") + 1);
    }
    kept += text[i];
  }
  return kept;
}

std::string timeless_content(const fs::path& file) {
  const std::string name = file.filename();
  if (name == "checkpoint.h5") return timeless_checkpoint(file);
  if (name.starts_with(kEvents)) return fmt::to_string(fmt::join(events_in(file), ""));
  if (name.starts_with("results")) return timeless_results(content_of(file));
  if (name == "report.html" || name == "cost.md" || name == "cost.tex") return without_durations(content_of(file));
  // These are made of times, or of hashes of files with times.
  if (name.ends_with(".log") || name == "cost.csv" || name == ".report-files") return "";
  return content_of(file);
}

}  // namespace

Snapshot snapshot_of(const fs::path& folder) {
  Snapshot snapshot;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    std::string path = entry.path().lexically_relative(folder);
    if (entry.path().filename().string().starts_with(kEvents)) path.erase(path.rfind(kEvents) + kEvents.size());
    if (entry.is_directory()) {
      snapshot[path + "/"];
    } else {
      snapshot[path] += timeless_content(entry);
    }
  }
  return snapshot;
}

std::string differences_between(const Snapshot& a, const Snapshot& b) {
  std::string paths;
  for (const auto& [path, content] : a) {
    if (!b.contains(path) || b.at(path) != content) paths += path + "\n";
  }
  for (const auto& entry : b) {
    if (!a.contains(entry.first)) paths += entry.first + "\n";
  }
  return paths;
}

Arguments events_in(const fs::path& file) {
  constexpr uint64_t kHeader = 12, kClockTime = 9, kChecksum = 4;
  Arguments events;
  const std::string bytes = content_of(file);
  for (uint64_t at = 0, length = 0; at + kHeader < bytes.size(); at += kHeader + length + kChecksum) {
    std::memcpy(&length, &bytes[at], sizeof length);
    if (at + kHeader + length + kChecksum > bytes.size()) break;
    events.push_back(bytes.substr(at + kHeader + kClockTime, length - kClockTime));
  }
  return events;
}

}  // namespace inkmend
