#include "eval/word_reader.h"

#include <fmt/core.h>
#include <tesseract/renderer.h>

#include <algorithm>
#include <fstream>
#include <stdexcept>

#include "eval/engine_pool.h"

namespace inkmend {
namespace {

int dpi_for_tesseract(const Page& page) { return std::clamp(cvRound(page.dpi), 70, 2400); }

}  // namespace

WordReader::WordReader(const std::string& language) : engines_(std::make_unique<EnginePool>(OcrConfig{language})) {}

WordReader::~WordReader() = default;

Words WordReader::read(const Page& page, Layout layout) const {
  Words words;
  engines_->read(page.pixels, static_cast<int>(layout), dpi_for_tesseract(page), [&](tesseract::TessBaseAPI& engine) {
    const std::unique_ptr<tesseract::ResultIterator> word(engine.GetIterator());
    for (bool more = word != nullptr; more; more = word->Next(tesseract::RIL_WORD)) {
      const std::unique_ptr<char[]> text(word->GetUTF8Text(tesseract::RIL_WORD));
      if (!text) continue;
      const double confidence = word->Confidence(tesseract::RIL_WORD) / 100.0;
      words.confidence = words.text.empty() ? confidence : std::min(words.confidence, confidence);
      words.text.append(words.text.empty() ? "" : " ").append(text.get());
    }
  });
  return words;
}

std::string WordReader::text_layer(const Page& page, Layout layout, const std::filesystem::path& neighbour) const {
  const std::string base = neighbour.parent_path() / fmt::format(".{:x}.text", hash_value(neighbour));
  engines_->read(page.pixels, static_cast<int>(layout), dpi_for_tesseract(page), [&](tesseract::TessBaseAPI& engine) {
    tesseract::TessPDFRenderer renderer(base.c_str(), engine.GetDatapath(), /*textonly=*/true);
    if (renderer.BeginDocument("") && renderer.AddImage(&engine)) renderer.EndDocument();
  });
  std::ifstream file(base + ".pdf", std::ios::binary);
  std::string pdf(std::istreambuf_iterator<char>(file), {});
  std::filesystem::remove(base + ".pdf");
  if (pdf.ends_with("%%EOF\n")) return pdf;
  throw std::runtime_error(fmt::format("cannot write {}.pdf; free some space or write elsewhere", base));
}

}  // namespace inkmend
