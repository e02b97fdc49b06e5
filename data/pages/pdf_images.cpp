#include "data/pages/pdf_images.h"

#include <GfxState.h>
#include <OutputDev.h>
#include <PDFDoc.h>
#include <Stream.h>

#include <cmath>

namespace inkmend {
namespace {

// The base class is called where an image may be inline, because it skips the image's data.
struct ImageRecorder final : OutputDev {
  PdfContent content;

  bool upsideDown() override { return true; }
  bool useDrawChar() override { return false; }
  bool interpretType3Chars() override { return false; }

  void drawString(GfxState* state, const GooString*) override {
    constexpr int kInvisible = 3;  // the mode of a scan's OCR layer
    content.has_drawing |= (state->getRender() & kInvisible) != kInvisible;
  }

  void stroke(GfxState*) override { content.has_drawing = true; }
  void eoFill(GfxState* state) override { fill(state); }
  void fill(GfxState* state) override {
    GfxGray grey = 0;
    state->getFillGray(&grey);
    content.has_drawing |= colToByte(grey) < 255 || !content.images.empty();
  }

  void record(GfxState* state, int width, int height, bool is_mask = false) {
    cv::Point2d origin, across, opposite;
    state->transform(0, 0, &origin.x, &origin.y);
    state->transform(1, 0, &across.x, &across.y);
    state->transform(1, 1, &opposite.x, &opposite.y);
    const bool turned = std::abs(across.y - origin.y) > std::abs(across.x - origin.x);
    content.images.push_back({turned ? cv::Size(height, width) : cv::Size(width, height), {origin, opposite}, is_mask});
  }

  void drawImage(GfxState* state, Object* ref, Stream* data, int width, int height, GfxImageColorMap* colours,
                 bool interpolate, const int* mask_colours, bool is_inline) override {
    record(state, width, height);
    OutputDev::drawImage(state, ref, data, width, height, colours, interpolate, mask_colours, is_inline);
  }

  void drawImageMask(GfxState* state, Object* ref, Stream* data, int width, int height, bool invert, bool interpolate,
                     bool is_inline) override {
    record(state, width, height, true);
    OutputDev::drawImageMask(state, ref, data, width, height, invert, interpolate, is_inline);
  }

  // Layered scans keep their colours coarse and their text, at full resolution, in a mask.
  void drawMaskedImage(GfxState* state, Object*, Stream*, int width, int height, GfxImageColorMap*, bool, Stream*,
                       int mask_width, int mask_height, bool, bool) override {
    record(state, width, height);
    record(state, mask_width, mask_height, true);
  }

  void drawSoftMaskedImage(GfxState* state, Object*, Stream*, int width, int height, GfxImageColorMap*, bool, Stream*,
                           int mask_width, int mask_height, GfxImageColorMap*, bool) override {
    record(state, width, height);
    record(state, mask_width, mask_height, true);
  }
};

}  // namespace

// The document owns the stream.
PdfImageFinder::PdfImageFinder(std::string_view bytes)
    : document_(std::make_unique<PDFDoc>(
          new MemStream(bytes.data(), 0, static_cast<Goffset>(bytes.size()), Object(objNull)))) {}

PdfImageFinder::~PdfImageFinder() = default;

PdfContent PdfImageFinder::content_of(int page_index) const {
  ImageRecorder recorder;
  document_->displayPage(&recorder, page_index + 1, 72, 72, /*rotate=*/0, /*useMediaBox=*/false, /*crop=*/true,
                         /*printing=*/false);
  return std::move(recorder.content);
}

}  // namespace inkmend
