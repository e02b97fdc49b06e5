// Scores pages that are in files, as `eval` does.
#pragma once
#include <filesystem>
#include <functional>

#include "experiments/scoring/added_measures.h"

namespace inkmend {

// The transcript of each name, from a folder or, for one name, a file. Throws if one is missing, or if the language
// does not fit them.
std::vector<std::string> read_transcripts(const std::filesystem::path& source, const std::vector<std::string>& names,
                                          const OcrSettings& ocr);

struct FileScoring {
  InkRule rule;
  bool otsu;  // the restored pages are first made black and white, and compared in grey
  const AddedMeasures& added;
};

// Each is a file, or a folder paired by name. The last two may be empty.
struct FilesToScore {
  std::filesystem::path restored, clean, transcripts, degraded;
};

ScoreSheet score_files(const FilesToScore& files, const FileScoring& scoring, const OcrSettings& ocr);

// Pages that are named as test documents of a set of forms, against those and the values in their fields.
ScoreSheet score_forms(const std::filesystem::path& restored, const std::filesystem::path& set,
                       const FileScoring& scoring, const std::function<OcrSettings(double dpi)>& ocr);

}  // namespace inkmend
