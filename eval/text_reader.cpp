#include "eval/text_reader.h"

#include <fmt/core.h>
#include <tesseract/baseapi.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <mutex>
#include <sstream>
#include <stdexcept>

#include "data/parallel.h"

namespace inkmend {
namespace {

using Engine = std::unique_ptr<tesseract::TessBaseAPI>;

// Starting an engine touches Tesseract's global settings.
std::mutex starting;

Engine quiet_engine() {
  auto engine = std::make_unique<tesseract::TessBaseAPI>();
  static std::once_flag silenced;
  std::call_once(silenced, [&] { engine->SetVariable("debug_file", "/dev/null"); });
  return engine;
}

std::filesystem::path language_folder() {
  const std::lock_guard lock(starting);
  const Engine engine = quiet_engine();
  engine->Init(nullptr, "none", tesseract::OEM_LSTM_ONLY);  // fails, but not before it has chosen the folder
  return engine->GetDatapath();
}

// Tesseract itself goes on without a language as long as another one loads.
void require_installed(const std::string& languages) {
  if (languages.empty()) throw std::runtime_error("the OCR language is empty; name one, such as bod or eng");
  const std::filesystem::path folder = language_folder();
  std::istringstream names(languages);
  for (std::string name; std::getline(names, name, '+');) {
    if (std::filesystem::exists(folder / (name + ".traineddata"))) continue;
    std::string package = "tesseract-ocr-" + name;
    for (char& c : package) c = c == '_' ? '-' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    throw std::runtime_error(fmt::format("Tesseract has no language \"{}\" in {}; install it (apt-get install {})",
                                         name, folder.string(), package));
  }
}

Engine start_engine(const OcrConfig& config) {
  const std::lock_guard lock(starting);
  Engine engine = quiet_engine();
  if (engine->Init(nullptr, config.language.c_str(), tesseract::OEM_LSTM_ONLY) != 0) {
    throw std::runtime_error(fmt::format("Tesseract cannot load the language \"{}\" from {}; install it again",
                                         config.language, engine->GetDatapath()));
  }
  engine->SetPageSegMode(static_cast<tesseract::PageSegMode>(config.page_segmentation));
  return engine;
}

}  // namespace

// An engine reads one page at a time and is slow to start, so idle ones are kept.
struct TextReader::Engines {
  std::mutex mutex;
  std::vector<Engine> idle;

  Engine take() {
    const std::lock_guard lock(mutex);
    if (idle.empty()) return nullptr;
    Engine engine = std::move(idle.back());
    idle.pop_back();
    return engine;
  }

  void put_back(Engine engine) {
    const std::lock_guard lock(mutex);
    idle.push_back(std::move(engine));
  }
};

TextReader::TextReader(OcrConfig config) : config_(std::move(config)), engines_(std::make_unique<Engines>()) {
  if (config_.page_segmentation < 3 || config_.page_segmentation > 13) {
    throw std::runtime_error(
        fmt::format("OCR page segmentation mode {} is not usable; choose from 3 to 13", config_.page_segmentation));
  }
  if (config_.dpi < 70 || config_.dpi > 2400) {
    throw std::runtime_error(fmt::format("Tesseract ignores a dpi of {}; choose from 70 to 2400", config_.dpi));
  }
  require_installed(config_.language);
  engines_->put_back(start_engine(config_));
}

TextReader::~TextReader() = default;

std::string TextReader::read(const cv::Mat& page) const {
  if (page.empty() || (page.type() != CV_8UC1 && page.type() != CV_8UC3)) {
    throw std::runtime_error("OCR needs an 8-bit grey or RGB page");
  }
  // Tesseract opens a team of four for every step of its network. Several such teams spin on each other's cores.
  const SerialOpenMp serial;
  Engine engine = engines_->take();
  if (!engine) engine = start_engine(config_);
  engine->SetImage(page.data, page.cols, page.rows, page.channels(), static_cast<int>(page.step));
  engine->SetSourceResolution(config_.dpi);
  const std::unique_ptr<char[]> text(engine->GetUTF8Text());
  if (!text) {
    throw std::runtime_error(
        fmt::format("Tesseract cannot read a page of {}x{}; keep its sides under 32768", page.cols, page.rows));
  }
  engine->Clear();
  engines_->put_back(std::move(engine));
  return text.get();
}

std::string TextReader::read(const cv::Mat& page, const std::vector<cv::Rect>& boxes) const {
  std::string text;
  for (const cv::Rect& box : boxes) text += read(page(box).clone()) + "\n";
  return text;
}

std::vector<std::string> installed_ocr_languages() {
  std::vector<std::string> names;
  std::error_code no_folder;
  for (const auto& entry : std::filesystem::directory_iterator(language_folder(), no_folder)) {
    const std::filesystem::path& file = entry.path();
    if (file.extension() == ".traineddata" && file.stem() != "osd") names.push_back(file.stem().string());
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::string tesseract_version() { return tesseract::TessBaseAPI::Version(); }

}  // namespace inkmend
