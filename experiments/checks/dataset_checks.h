// All the checks of a stored set, and their report. docs/dataset-checks.md says what each one means.
#pragma once
#include "experiments/checks/real_coverage.h"
#include "experiments/checks/split_checks.h"

namespace inkmend {

inline constexpr const char* kChecksFormat = "inkmend-dataset-checks";

struct DatasetChecks {
  std::string set;  // its file
  SplitChecks splits;
  std::vector<AlignmentChecks> alignment{};  // of forms
  std::optional<RealCoverage> coverage{};    // given real scans
};

DatasetChecks check_dataset(const std::filesystem::path& file, std::span<const RealFile> real);

// A sentence for each finding.
std::vector<std::string> findings_of(const DatasetChecks& checks);

std::string to_json_text(const DatasetChecks& checks);
std::string to_html(const DatasetChecks& checks);

// Throws if writing into FOLDER/checks would replace a file that inkmend did not write.
void require_own_checks(const std::filesystem::path& folder);

// Writes FOLDER/checks/report.html and checks.json, and says the findings. Throws then if no real scan was usable.
void report_dataset(const std::filesystem::path& file, std::span<const RealFile> real,
                    const std::filesystem::path& folder);

}  // namespace inkmend
