// Renders PDF pages with Poppler: a scan pixel for pixel, anything else at kVectorPdfDpi.
#include <algorithm>
#include <cmath>
#include <map>

#include "data/pages/decoder.h"
#include "data/pages/pdf_document.h"
#include "data/pages/pdf_images.h"

namespace inkmend {
namespace {

constexpr double kLeastScanDpi = 50;  // anything coarser is a backdrop
constexpr double kLeastDpiForSmallPrint = 200, kFinestTextLayerDpi = 600;
constexpr double kSlack = 1.02;  // sizes in points are rounded, so equal resolutions differ a little

using Raster = PdfDocument::Raster;

cv::Point2d scale_of(const PlacedImage& image) {
  return {image.pixels.width / image.box.width, image.pixels.height / image.box.height};
}

double dpi_of(const PlacedImage& image) { return std::max(scale_of(image).x, scale_of(image).y) * kPointsPerInch; }

// An image of the finest resolution that covers half of the page, in one piece or in strips.
const PlacedImage* find_scan(const std::vector<PlacedImage>& images, cv::Size2d page) {
  const PlacedImage* scan = nullptr;
  std::map<double, double> area_at_dpi;
  for (const PlacedImage& image : images) {
    require_within_pixel_limit(image.pixels.width, image.pixels.height);
    if (image.box.empty()) continue;
    const double covered = area_at_dpi[std::round(dpi_of(image))] += (image.box & cv::Rect2d({}, page)).area();
    if (covered >= page.area() / 2 && (!scan || dpi_of(image) > dpi_of(*scan))) scan = &image;
  }
  return scan;
}

Raster choose_raster(const PdfContent& content, cv::Size2d page) {
  const PlacedImage* scan = find_scan(content.images, page);
  const Raster as_drawing{{kVectorPdfDpi / kPointsPerInch, kVectorPdfDpi / kPointsPerInch}};
  if (!scan) return as_drawing;
  bool has_finer_detail = content.has_drawing;
  for (const PlacedImage& image : content.images) {
    if (image.box.empty() || dpi_of(image) <= kSlack * dpi_of(*scan)) continue;
    if (image.is_mask && dpi_of(image) <= kSlack * kFinestTextLayerDpi) {
      scan = &image;
    } else {
      has_finer_detail = true;
    }
  }

  cv::Point2d scale = scale_of(*scan);
  const double least_dpi = has_finer_detail ? kLeastDpiForSmallPrint : kLeastScanDpi;
  if (kSlack * std::min(scale.x, scale.y) * kPointsPerInch < least_dpi && dpi_of(*scan) < kVectorPdfDpi) {
    return as_drawing;
  }
  // As in a fax, whose pixels are made square.
  if (std::abs(scale.x / scale.y - 1) > kSlack - 1) scale.x = scale.y = std::max(scale.x, scale.y);
  const cv::Point2d corner(scan->box.x * scale.x, scan->box.y * scale.y);
  return {scale, {std::round(corner.x) - corner.x, std::round(corner.y) - corner.y}};
}

class PdfDecoder final : public Decoder {
 public:
  explicit PdfDecoder(MappedFile file) : file_(std::move(file)), document_(file_.bytes()), finder_(file_.bytes()) {}

  int page_count() const override { return document_.page_count(); }

  double count_pixels(int index) const override { return document_.size(index, raster_of(index)).area(); }

  Page read(int index, bool grey) const override {
    const Raster raster = raster_of(index);
    return {document_.render(index, raster, grey), std::round(raster.scale.x * kPointsPerInch * 10) / 10};
  }

 private:
  Raster raster_of(int index) const {
    const cv::Size2d points = document_.points(index);  // first, since it refuses a page that is missing
    return choose_raster(finder_.content_of(index), points);
  }

  MappedFile file_;
  PdfDocument document_;  // also keeps Poppler's globals alive for finder_
  PdfImageFinder finder_;
};

}  // namespace

std::unique_ptr<Decoder> open_pdf(MappedFile file) { return std::make_unique<PdfDecoder>(std::move(file)); }

}  // namespace inkmend
