// OCR through Tesseract.
#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

namespace inkmend {

struct OcrConfig {
  std::string language = "bod";  // Tesseract's name; join several with +
  int page_segmentation = 6;     // Tesseract's PSM; 6 is one block of text
  int dpi = 300;                 // always told to Tesseract, whatever a file says
};

// Make one before long work starts: a missing language throws here, naming the package to install.
class TextReader {
 public:
  explicit TextReader(OcrConfig config);
  ~TextReader();

  // UTF-8 text of an 8-bit grey or RGB page. Uses the calling thread alone, and threads may call it at once.
  std::string read(const cv::Mat& page) const;

 private:
  OcrConfig config_;
  std::unique_ptr<class EnginePool> engines_;
};

std::vector<std::string> installed_ocr_languages();
std::string tesseract_version();

}  // namespace inkmend
