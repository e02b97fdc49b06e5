// Sets of made-up forms in HDF5, laid out as docs/reference/form-data.md says. Call these from one thread at a time.
#pragma once

#include "data/forms/synthesis/form_maker.h"
#include "data/set_file.h"

namespace inkmend {

inline constexpr SetFormat kFormSet{"inkmend forms", 1, "a set of forms"};

void write_form_file(const std::filesystem::path& file, const FormMaker& maker, const PageProgress& progress = {});

// The documents that aligned, each as its aligned scan and its clean page.
PairSet load_form_file(const std::filesystem::path& file, std::optional<Split> only = {});

struct AlignmentSummary {
  int aligned = 0;
  double median_inliers = 0, median_inlier_ratio = 0;  // of those
  std::vector<std::string> refusals{};                 // "NAME: why", for each of the others
};

AlignmentSummary summarise_alignment(const std::filesystem::path& file);

// Writes FOLDER/records/NAME.json, and FOLDER/form/mask-N.png for each page of the blank.
void export_form_records(const std::filesystem::path& file, const std::filesystem::path& folder);

// Writes FOLDER/{train,val,test}/scans/NAME.png and, where that aligned, the pair {degraded,clean}/NAME.png.
void export_form_pages(const std::filesystem::path& file, const std::filesystem::path& folder,
                       const PageProgress& progress = {});

// Makes one document and writes FOLDER/{scans,degraded,clean}/NAME.png and FOLDER/records/NAME.json, as those do.
// Returns why it did not align, if it did not.
std::string export_form_document(const DocumentRecord& record, const std::filesystem::path& folder);

}  // namespace inkmend
