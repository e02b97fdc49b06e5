#include "experiments/scoring/ocr.h"

#include "kernels/core/error.h"

namespace inkmend {

Ocr::Ocr(const OcrSettings& settings) : dpi_(settings.engine.dpi) {
  if (settings.command.words.empty()) {
    reader_.emplace(settings.engine);
    return;
  }
  const std::map<std::string, std::string> values{{"{language}", settings.engine.language},
                                                  {"{psm}", std::to_string(settings.engine.page_segmentation)},
                                                  {"{dpi}", std::to_string(dpi_)}};
  command_.emplace("ocr.command", settings.command, values);
  if (command_->needs_clean()) fail("ocr.command reads one image at a time; leave out {{clean}}");
}

std::vector<std::string> Ocr::read(const std::vector<cv::Mat>& images, const std::string& page) const {
  std::vector<std::string> texts;
  while (texts.size() < images.size()) {
    const cv::Mat* next = &images[texts.size()];
    if (reader_) {
      texts.push_back(reader_->read(*next));
      continue;
    }
    const int count = std::min(command_->capacity(), static_cast<int>(images.size() - texts.size()));
    const auto submission = [&](int i) { return Submission{page, next[i], {}, static_cast<double>(dpi_)}; };
    for (std::string& text : command_->run(count, submission)) texts.push_back(std::move(text));
  }
  return texts;
}

}  // namespace inkmend
