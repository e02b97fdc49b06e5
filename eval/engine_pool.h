// Tesseract's engines, for the readers of this folder. One reads a page at a time and is slow to start, so idle ones
// are kept.
#pragma once

#include <tesseract/baseapi.h>

#include <functional>
#include <mutex>

#include "eval/text_reader.h"

namespace inkmend {

class EnginePool {
 public:
  using Use = std::function<void(tesseract::TessBaseAPI&)>;

  explicit EnginePool(OcrConfig config);

  // Has an engine read the page, and lets `use` ask it for the results. Threads may call this at once.
  void read(const cv::Mat& page, int page_segmentation, int dpi, const Use& use);

 private:
  OcrConfig config_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<tesseract::TessBaseAPI>> idle_;
};

}  // namespace inkmend
