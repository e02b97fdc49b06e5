#include "eval/engine_pool.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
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
  return engine;
}

}  // namespace

EnginePool::EnginePool(OcrConfig config) : config_(std::move(config)) {
  if (config_.page_segmentation < 3 || config_.page_segmentation > 13) {
    throw std::runtime_error(
        fmt::format("OCR page segmentation mode {} is not usable; choose from 3 to 13", config_.page_segmentation));
  }
  if (config_.dpi < 70 || config_.dpi > 2400) {
    throw std::runtime_error(fmt::format("Tesseract ignores a dpi of {}; choose from 70 to 2400", config_.dpi));
  }
  require_installed(config_.language);
  idle_.push_back(start_engine(config_));
}

void EnginePool::read(const cv::Mat& page, int page_segmentation, int dpi, const Use& use) {
  if (page.empty() || (page.type() != CV_8UC1 && page.type() != CV_8UC3)) {
    throw std::runtime_error("OCR needs an 8-bit grey or RGB page");
  }
  // Tesseract opens a team of four for every step of its network. Several such teams spin on each other's cores.
  const SerialOpenMp serial;
  Engine engine;
  if (const std::lock_guard lock(mutex_); !idle_.empty()) {
    engine = std::move(idle_.back());
    idle_.pop_back();
  }
  if (!engine) engine = start_engine(config_);
  engine->SetPageSegMode(static_cast<tesseract::PageSegMode>(page_segmentation));
  engine->SetImage(page.data, page.cols, page.rows, page.channels(), static_cast<int>(page.step));
  engine->SetSourceResolution(dpi);
  if (engine->Recognize(nullptr) != 0) {
    throw std::runtime_error(
        fmt::format("Tesseract cannot read a page of {}x{}; keep its sides under 32768", page.cols, page.rows));
  }
  use(*engine);
  engine->Clear();
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(engine));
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
