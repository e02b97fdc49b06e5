// Renders PDF pages with Poppler: a scan pixel for pixel, anything else at kVectorPdfDpi.
#include <cairo.h>
#include <glib/poppler.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <opencv2/imgproc.hpp>
#include <optional>
#include <stdexcept>

#include "data/decoder.h"
#include "data/pdf_images.h"

namespace inkmend {
namespace {

constexpr double kPointsPerInch = 72;
constexpr int kLongestSide = 32767;   // Cairo's limit
constexpr double kLeastScanDpi = 50;  // anything coarser is a backdrop
constexpr double kLeastDpiForSmallPrint = 200, kFinestTextLayerDpi = 600;
constexpr double kSlack = 1.02;  // sizes in points are rounded, so equal resolutions differ a little

// pixel = point · scale + shift
struct Raster {
  cv::Point2d scale{kVectorPdfDpi / kPointsPerInch, kVectorPdfDpi / kPointsPerInch};
  cv::Point2d shift{};
};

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
  if (!scan) return {};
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
  if (kSlack * std::min(scale.x, scale.y) * kPointsPerInch < least_dpi && dpi_of(*scan) < kVectorPdfDpi) return {};
  // As in a fax, whose pixels are made square.
  if (std::abs(scale.x / scale.y - 1) > kSlack - 1) scale.x = scale.y = std::max(scale.x, scale.y);
  const cv::Point2d corner(scan->box.x * scale.x, scan->box.y * scale.y);
  return {scale, {std::round(corner.x) - corner.x, std::round(corner.y) - corner.y}};
}

cv::Mat render_bgra(PopplerPage* page, cv::Size2d points, const Raster& raster) {
  const double width = std::max(1.0, std::round(points.width * raster.scale.x));
  const double height = std::max(1.0, std::round(points.height * raster.scale.y));
  require_within_pixel_limit(width, height);
  if (std::max(width, height) > kLongestSide) {
    throw std::runtime_error("a side is over the 32767 pixels that a PDF page may have; save the page as TIFF or PNG");
  }
  cv::Mat bgra(static_cast<int>(height), static_cast<int>(width), CV_8UC4, cv::Scalar::all(255));
  const std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)> surface(
      cairo_image_surface_create_for_data(bgra.data, CAIRO_FORMAT_RGB24, bgra.cols, bgra.rows,
                                          static_cast<int>(bgra.step)),
      cairo_surface_destroy);
  const std::unique_ptr<cairo_t, decltype(&cairo_destroy)> pen(cairo_create(surface.get()), cairo_destroy);
  cairo_translate(pen.get(), raster.shift.x, raster.shift.y);
  cairo_scale(pen.get(), raster.scale.x, raster.scale.y);
  poppler_page_render(page, pen.get());
  if (const cairo_status_t status = cairo_status(pen.get())) fail_as_damaged(cairo_status_to_string(status));
  cairo_surface_flush(surface.get());
  return bgra;
}

class PdfDecoder final : public Decoder {
 public:
  explicit PdfDecoder(MappedFile file) : file_(std::move(file)) {
    const std::string_view bytes = file_.bytes();
    // Poppler would rebuild a cut file from what is left, with pages blank or missing.
    const size_t end = bytes.rfind("%%EOF");
    if (end == bytes.npos || bytes.find(" obj", end) != bytes.npos) fail_as_damaged("no end-of-file mark");

    g_autoptr(GBytes) view = g_bytes_new_static(bytes.data(), bytes.size());
    g_autoptr(GError) error = nullptr;
    document_.reset(poppler_document_new_from_bytes(view, nullptr, &error));
    if (g_error_matches(error, POPPLER_ERROR, POPPLER_ERROR_ENCRYPTED)) {
      throw std::runtime_error("it needs a password; save a copy without one");
    }
    if (!document_ || page_count() < 1) fail_as_damaged(error ? error->message : "no pages");
    finder_.emplace(bytes);
  }

  int page_count() const override { return poppler_document_get_n_pages(document_.get()); }

  Page read(int index, bool grey) const override {
    const std::unique_ptr<PopplerPage, Unref> page(poppler_document_get_page(document_.get(), index));
    if (!page) fail_as_damaged("the page is missing");
    cv::Size2d points;
    poppler_page_get_size(page.get(), &points.width, &points.height);
    const Raster raster = choose_raster(finder_->content_of(index), points);
    Page result{.pixels = {}, .dpi = std::round(raster.scale.x * kPointsPerInch * 10) / 10};
    cv::cvtColor(render_bgra(page.get(), points, raster), result.pixels,
                 grey ? cv::COLOR_BGRA2GRAY : cv::COLOR_BGRA2RGB);
    return result;
  }

 private:
  struct Unref {
    void operator()(gpointer object) const { g_object_unref(object); }
  };

  MappedFile file_;
  std::unique_ptr<PopplerDocument, Unref> document_;  // also keeps Poppler's globals alive for finder_
  std::optional<PdfImageFinder> finder_;
};

}  // namespace

std::unique_ptr<Decoder> open_pdf(MappedFile file) { return std::make_unique<PdfDecoder>(std::move(file)); }

}  // namespace inkmend
