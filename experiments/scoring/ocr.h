// OCR by the built-in Tesseract, or by the command that the settings name.
#pragma once
#include "experiments/scoring/measure_settings.h"
#include "experiments/scoring/outside_command.h"

namespace inkmend {

class Ocr {
 public:
  explicit Ocr(const OcrSettings& settings);  // a missing language or program throws here

  // The text of each image, read alone. `page` is what they show, for messages. Threads may call it at once.
  std::vector<std::string> read(const std::vector<cv::Mat>& images, const std::string& page) const;

 private:
  std::optional<TextReader> reader_;
  std::optional<CommandRunner> command_;
  int dpi_;
};

}  // namespace inkmend
