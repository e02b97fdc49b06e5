// All the checks of a stored set, and their report. docs/reference/dataset-checks.md says what each one means.
#pragma once
#include "experiments/checks/real_coverage.h"
#include "experiments/checks/split_checks.h"

namespace inkmend {

inline constexpr const char* kChecksFormat = "inkmend-dataset-checks";

struct DatasetChecks {
  std::string set;  // its file
  SplitChecks splits;
  std::vector<AlignmentChecks> alignment{};  // of forms
  std::optional<RealCoverage> coverage{};    // given real scans, and enough pages
  int measured_pages = 0;                    // for that
};

DatasetChecks check_dataset(const std::filesystem::path& file, std::span<const RealFile> real);

// A sentence for each finding.
std::vector<std::string> findings_of(const DatasetChecks& checks);

std::string to_json_text(const DatasetChecks& checks);
std::string to_html(const DatasetChecks& checks);

// Whether the text of a checks.json has the same checks of the set, and also compares real scans with it.
bool adds_coverage(const std::string& json_text, const DatasetChecks& checks);

// Throws if writing into FOLDER/checks would replace a file that inkmend did not write.
void require_own_checks(const std::filesystem::path& folder);

// Writes FOLDER/checks/report.html and checks.json, unless that would only lose their coverage, and says the findings.
// Throws then if there are real scans, but none could be compared.
void report_dataset(const std::filesystem::path& file, std::span<const RealFile> real,
                    const std::filesystem::path& folder);

}  // namespace inkmend
