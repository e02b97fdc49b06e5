#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <opencv2/core/mat.hpp>

namespace inkmend {

// A page as a viewer shows it: upright, transparency laid over white.
struct Page {
  cv::Mat pixels;  // CV_8UC1, or CV_8UC3 in RGB order; continuous
  double dpi = 0;  // 0 where the file does not say
};

enum class Colour {
  kGrey,      // one channel, by BT.601
  kRgb,       // three channels
  kAsStored,  // one channel if every pixel is grey, else three
};

inline Colour colour_for_channels(int channels) { return channels == 1 ? Colour::kGrey : Colour::kRgb; }

// Larger pages are refused before they are decoded. A0 at 400 dpi fits.
inline constexpr int64_t kMaxPagePixels = 256'000'000;
inline constexpr int kMaxFilePages = 10'000;
// For PDF pages that are not one scanned image.
inline constexpr double kVectorPdfDpi = 300;

// A PNG, JPEG, TIFF, WebP, BMP, PNM or PDF file, known by its content. Pages are decoded one at a time.
// An unreadable, empty or cut file throws std::runtime_error, naming it. Threads may read different PageFiles at once.
class PageFile {
 public:
  explicit PageFile(std::filesystem::path path);
  PageFile(PageFile&&) noexcept;
  PageFile& operator=(PageFile&&) noexcept;
  ~PageFile();

  const std::filesystem::path& path() const { return path_; }
  int page_count() const;
  Page read(int index, Colour colour) const;  // index counts from 0
  double count_pixels(int index) const;       // from the header, without decoding any

 private:
  std::filesystem::path path_;
  std::unique_ptr<class Decoder> decoder_;
};

// The page of a one-page file. A file with several is an error.
Page read_page(const std::filesystem::path& path, Colour colour);

// 8-bit grey or RGB pixels as `colour` asks. Shares the pixels when they already are.
cv::Mat convert_colour(const cv::Mat& pixels, Colour colour);

}  // namespace inkmend
