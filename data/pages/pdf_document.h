// A PDF as Poppler shows it. Errors give the reason alone; the caller adds the file's name.
#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace inkmend {

inline constexpr double kPointsPerInch = 72;

bool is_pdf(std::string_view bytes);

// Points count from the top left of the page as it is shown: cropped and turned.
class PdfDocument {
 public:
  // pixel = point · scale + shift
  struct Raster {
    cv::Point2d scale, shift{};
  };
  struct Character {
    std::string text;
    cv::Rect2d box;
  };

  explicit PdfDocument(std::string_view bytes);  // which must outlive it

  int page_count() const;
  cv::Size2d points(int page) const;
  cv::Size size(int page, const Raster& raster) const;              // throws past the limits
  cv::Mat render(int page, const Raster& raster, bool grey) const;  // RGB unless `grey`
  std::vector<Character> characters(int page) const;                // in reading order, with spaces and line ends

 private:
  std::shared_ptr<void> document_;
};

}  // namespace inkmend
