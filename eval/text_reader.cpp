#include "eval/text_reader.h"

#include "eval/engine_pool.h"

namespace inkmend {

TextReader::TextReader(OcrConfig config)
    : config_(std::move(config)), engines_(std::make_unique<EnginePool>(config_)) {}

TextReader::~TextReader() = default;

std::string TextReader::read(const cv::Mat& page) const {
  std::unique_ptr<char[]> text;
  engines_->read(page, config_.page_segmentation, config_.dpi, [&](auto& engine) { text.reset(engine.GetUTF8Text()); });
  return text.get();
}

}  // namespace inkmend
