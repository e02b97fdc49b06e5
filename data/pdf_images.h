#pragma once

#include <memory>
#include <opencv2/core/types.hpp>
#include <string_view>
#include <vector>

class PDFDoc;

namespace inkmend {

struct PlacedImage {
  cv::Size pixels;  // along the page's axes
  cv::Rect2d box;   // in points from the top left of the page as it is shown
};

// Finds where a PDF's pages place their images, without decoding any. Poppler's stable interfaces cannot.
class PdfImageFinder {
 public:
  explicit PdfImageFinder(std::string_view bytes);  // which must outlive it
  ~PdfImageFinder();
  std::vector<PlacedImage> images_on(int page_index) const;

 private:
  std::unique_ptr<PDFDoc> document_;
};

}  // namespace inkmend
