#pragma once

#include <memory>
#include <opencv2/core/types.hpp>
#include <string_view>
#include <vector>

class PDFDoc;

namespace inkmend {

struct PlacedImage {
  cv::Size pixels;       // along the page's axes
  cv::Rect2d box;        // in points from the top left of the page as it is shown
  bool is_mask = false;  // which is how layered scans keep their text
};

struct PdfContent {
  std::vector<PlacedImage> images;
  bool has_drawing = false;  // text, lines or shapes, annotations included; not invisible text or a white ground
};

// Finds where a PDF's pages place their images, without decoding any. Poppler's stable interfaces cannot.
class PdfImageFinder {
 public:
  explicit PdfImageFinder(std::string_view bytes);  // which must outlive it
  ~PdfImageFinder();
  PdfContent content_of(int page_index) const;

 private:
  std::unique_ptr<PDFDoc> document_;
};

}  // namespace inkmend
