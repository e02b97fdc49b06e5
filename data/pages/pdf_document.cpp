#include "data/pages/pdf_document.h"

#include <cairo.h>
#include <glib/poppler.h>

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <stdexcept>

#include "data/pages/decoder.h"

namespace inkmend {
namespace {

constexpr int kLongestSide = 32767;  // Cairo's limit

std::unique_ptr<PopplerPage, decltype(&g_object_unref)> open_page(void* document, int index) {
  PopplerPage* page = poppler_document_get_page(POPPLER_DOCUMENT(document), index);
  if (!page) fail_as_damaged("the page is missing");
  return {page, g_object_unref};
}

}  // namespace

bool is_pdf(std::string_view bytes) {
  // Web servers put a byte-order mark or blank lines before a PDF, and viewers pass over them.
  const std::string_view head = bytes.substr(0, 1024);
  return head.substr(std::min(head.size(), head.find_first_not_of("\xEF\xBB\xBF \t\r\n"))).starts_with("%PDF-");
}

PdfDocument::PdfDocument(std::string_view bytes) {
  // Poppler would rebuild a cut file from what is left, with pages blank or missing.
  const size_t end = bytes.rfind("%%EOF");
  if (end == bytes.npos || bytes.find(" obj", end) != bytes.npos) fail_as_damaged("no end-of-file mark");

  g_autoptr(GBytes) view = g_bytes_new_static(bytes.data(), bytes.size());
  g_autoptr(GError) error = nullptr;
  if (PopplerDocument* opened = poppler_document_new_from_bytes(view, nullptr, &error)) {
    document_.reset(opened, g_object_unref);
  }
  if (g_error_matches(error, POPPLER_ERROR, POPPLER_ERROR_ENCRYPTED)) {
    throw std::runtime_error("it needs a password; save a copy without one");
  }
  if (!document_ || page_count() < 1) fail_as_damaged(error ? error->message : "no pages");
}

int PdfDocument::page_count() const { return poppler_document_get_n_pages(POPPLER_DOCUMENT(document_.get())); }

cv::Size2d PdfDocument::points(int page) const {
  cv::Size2d sheet;
  poppler_page_get_size(open_page(document_.get(), page).get(), &sheet.width, &sheet.height);
  return sheet;
}

cv::Size PdfDocument::size(int page, const Raster& raster) const {
  const cv::Size2d sheet = points(page);
  const double width = std::max(1.0, std::round(sheet.width * raster.scale.x));
  const double height = std::max(1.0, std::round(sheet.height * raster.scale.y));
  require_within_pixel_limit(width, height);
  if (std::max(width, height) > kLongestSide) {
    throw std::runtime_error("a side is over the 32767 pixels that a PDF page may have; save the page as TIFF or PNG");
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

cv::Mat PdfDocument::render(int page, const Raster& raster, bool grey) const {
  cv::Mat bgra(size(page, raster), CV_8UC4, cv::Scalar::all(255));
  const std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)> surface(
      cairo_image_surface_create_for_data(bgra.data, CAIRO_FORMAT_RGB24, bgra.cols, bgra.rows,
                                          static_cast<int>(bgra.step)),
      cairo_surface_destroy);
  const std::unique_ptr<cairo_t, decltype(&cairo_destroy)> pen(cairo_create(surface.get()), cairo_destroy);
  cairo_translate(pen.get(), raster.shift.x, raster.shift.y);
  cairo_scale(pen.get(), raster.scale.x, raster.scale.y);
  poppler_page_render(open_page(document_.get(), page).get(), pen.get());
  if (const cairo_status_t status = cairo_status(pen.get())) fail_as_damaged(cairo_status_to_string(status));
  cairo_surface_flush(surface.get());

  cv::Mat pixels;
  cv::cvtColor(bgra, pixels, grey ? cv::COLOR_BGRA2GRAY : cv::COLOR_BGRA2RGB);
  return pixels;
}

std::vector<PdfDocument::Character> PdfDocument::characters(int page) const {
  const auto opened = open_page(document_.get(), page);
  g_autofree char* text = poppler_page_get_text(opened.get());
  g_autofree PopplerRectangle* boxes = nullptr;
  guint count = 0;
  poppler_page_get_text_layout(opened.get(), &boxes, &count);

  std::vector<Character> found;
  for (const char* at = text; found.size() < count && *at; at = g_utf8_next_char(at)) {
    const PopplerRectangle& box = boxes[found.size()];
    found.push_back(
        {std::string(at, g_utf8_next_char(at) - at), {cv::Point2d(box.x1, box.y1), cv::Point2d(box.x2, box.y2)}});
  }
  return found;
}

}  // namespace inkmend
