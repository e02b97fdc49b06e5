#include "data/pages/page_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <stdexcept>

#include "data/pages/decoder.h"
#include "data/pages/pdf_document.h"

namespace inkmend {
namespace {

std::unique_ptr<Decoder> open_by_content(const std::filesystem::path& path) {
  MappedFile file(path);
  if (file.bytes().empty()) throw std::runtime_error("it is empty; copy or scan it again");
  const bool pdf = is_pdf(file.bytes());
  std::unique_ptr<Decoder> decoder = pdf ? open_pdf(std::move(file)) : open_raster(std::move(file));
  if (decoder->page_count() <= kMaxFilePages) return decoder;
  throw std::runtime_error(
      fmt::format("it has {} pages, over the limit of {}; split it", decoder->page_count(), kMaxFilePages));
}

// Returns what `look` does, and names the page in its errors.
template <class Look>
auto at_page(const PageFile& file, int index, const Look& look) {
  const int count = file.page_count();
  try {
    if (index < 0 || index >= count) throw std::runtime_error(fmt::format("it ends at page {}", count));
    return look();
  } catch (const std::exception& error) {
    const std::string which = count == 1 && index == 0 ? "" : fmt::format("page {} of ", index + 1);
    throw std::runtime_error(fmt::format("cannot read {}{}: {}", which, file.path().string(), error.what()));
  }
}

bool has_colour(const cv::Mat& pixels) {
  if (pixels.channels() == 1) return false;
  for (int y = 0; y < pixels.rows; ++y) {
    const auto* row = pixels.ptr<cv::Vec3b>(y);
    if (std::any_of(row, row + pixels.cols, [](const cv::Vec3b& p) { return p[0] != p[1] || p[1] != p[2]; }))
      return true;
  }
  return false;
}

}  // namespace

PageFile::PageFile(std::filesystem::path path) : path_(std::move(path)) {
  try {
    decoder_ = open_by_content(path_);
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("cannot read {}: {}", path_.string(), error.what()));
  }
}

PageFile::PageFile(PageFile&&) noexcept = default;
PageFile& PageFile::operator=(PageFile&&) noexcept = default;
PageFile::~PageFile() = default;

int PageFile::page_count() const { return decoder_->page_count(); }

Page PageFile::read(int index, Colour colour) const {
  return at_page(*this, index, [&] {
    const Page page = decoder_->read(index, colour == Colour::kGrey);
    return Page{convert_colour(page.pixels, colour), page.dpi};
  });
}

double PageFile::count_pixels(int index) const {
  return at_page(*this, index, [&] { return decoder_->count_pixels(index); });
}

Page read_page(const std::filesystem::path& path, Colour colour) {
  const PageFile file(path);
  if (file.page_count() != 1) {
    throw std::runtime_error(
        fmt::format("{} has {} pages where one is expected; save that page alone", path.string(), file.page_count()));
  }
  return file.read(0, colour);
}

cv::Mat convert_colour(const cv::Mat& pixels, Colour colour) {
  const bool rgb = colour == Colour::kRgb || (colour == Colour::kAsStored && has_colour(pixels));
  if (rgb == (pixels.channels() == 3)) return pixels;
  cv::Mat converted;
  cv::cvtColor(pixels, converted, rgb ? cv::COLOR_GRAY2RGB : cv::COLOR_RGB2GRAY);
  return converted;
}

}  // namespace inkmend
