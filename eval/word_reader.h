// What Tesseract knows besides the text: how sure it is, and where the words lie.
#pragma once

#include <filesystem>
#include <memory>

#include "data/pages/page_reader.h"

namespace inkmend {

// Tesseract's page segmentation modes.
enum class Layout { kPage = 3, kBlock = 6, kLine = 7, kRawLine = 13 };

struct Words {
  std::string text{};     // joined by spaces
  double confidence = 0;  // that of the least sure word, from 0 to 1
};

// As TextReader: a missing language throws at once, and threads may share a reader.
class WordReader {
 public:
  explicit WordReader(const std::string& language);
  ~WordReader();

  Words read(const Page& page, Layout layout) const;

  // A PDF of one page, in the page's proportions, that holds its words as invisible text and nothing else. Tesseract
  // renders only to a file, so a hidden one briefly stands beside `neighbour`.
  std::string text_layer(const Page& page, Layout layout, const std::filesystem::path& neighbour) const;

 private:
  std::unique_ptr<class EnginePool> engines_;
};

}  // namespace inkmend
