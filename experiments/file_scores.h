// Scores pages that are in files, as `eval` does.
#pragma once
#include <filesystem>
#include <functional>

#include "experiments/scorer.h"

namespace inkmend {

// The transcript of each name, from a folder or, for one name, a file. Throws if one is missing, or if the language
// does not fit them.
std::vector<std::string> read_transcripts(const std::filesystem::path& source, const std::vector<std::string>& names,
                                          const OcrSettings& ocr);

// Two files, or two folders paired by name, in parallel. `transcripts` is empty, a folder, or one page's text file.
// With `otsu`, the restored pages are first made black and white, and compared in grey.
ScoreSheet score_files(const std::filesystem::path& restored, const std::filesystem::path& clean,
                       const std::filesystem::path& transcripts, InkRule rule, const OcrSettings& ocr, bool otsu);

// Pages that are named as test documents of a set of forms, against those and the values in their fields.
ScoreSheet score_forms(const std::filesystem::path& restored, const std::filesystem::path& set, InkRule rule,
                       const std::function<OcrSettings(double dpi)>& ocr, bool otsu);

}  // namespace inkmend
