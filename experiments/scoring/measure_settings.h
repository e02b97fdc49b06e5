// What a config says of the scoring: OCR, other programs, and networks that compare images.
#pragma once
#include <algorithm>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "eval/text_reader.h"
#include "eval/text_scores.h"

namespace inkmend {

struct OutsideCommand {
  std::vector<std::string> words{};  // the program and its arguments, with placeholders; empty for none
  std::filesystem::path folder{};    // where it runs; by default the current one
  double seconds = 300;              // that it may take for each image
};

inline constexpr int kLeastOcrDpi = 70;

struct OcrSettings {
  OcrConfig engine{};
  bool fold = false;         // compare in upper case and without Latin accents
  OutsideCommand command{};  // reads in place of the built-in Tesseract

  TextFolding folding() const { return fold ? TextFolding::kUpperNoAccents : TextFolding::kNone; }
};

// As published: Spanish, folded.
inline OcrSettings ocr_for_forms(double dpi) {
  return {.engine = {.language = "spa", .dpi = std::max(kLeastOcrDpi, static_cast<int>(dpi))}, .fold = true};
}

struct OutsideMeasure {
  OutsideCommand command{};
  bool higher_is_better = true;
};

struct MeasureSettings {
  std::filesystem::path lpips{}, dists{};  // weights; empty leaves the measure out
  std::map<std::string, OutsideMeasure> outside{};
};

}  // namespace inkmend
