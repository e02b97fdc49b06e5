// Reads every raster format through GraphicsMagick. It is handed bytes and a coder chosen here, never a file name, so
// it interprets no names and runs no delegates or script coders.
#include <fmt/core.h>
#include <magick/api.h>

#include <algorithm>
#include <mutex>
#include <opencv2/imgproc.hpp>
#include <stdexcept>
#include <vector>

#include "data/pages/decoder.h"
#include "data/pages/tiff_directories.h"
#include "data/parallel.h"

namespace inkmend {
namespace {

using namespace std::string_view_literals;
using Images = std::unique_ptr<Image, decltype(&DestroyImageList)>;

std::string_view coder_for(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return "PNG";
  if (bytes.starts_with("\xFF\xD8\xFF")) return "JPEG";
  for (const auto signature : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
    if (bytes.starts_with(signature)) return "TIFF";
  }
  if (bytes.starts_with("RIFF") && bytes.size() >= 12 && bytes.substr(8, 4) == "WEBP") return "WEBP";
  if (bytes.starts_with("BM")) return "BMP";
  if (bytes.size() >= 2 && bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '6') return "PNM";
  throw std::runtime_error("it is not a PNG, JPEG, TIFF, WebP, BMP, PNM or PDF file; convert it to one of these");
}

struct Complaint : ExceptionInfo {
  Complaint() { GetExceptionInfo(this); }
  Complaint(const Complaint&) = delete;
  Complaint& operator=(const Complaint&) = delete;
  ~Complaint() { DestroyExceptionInfo(this); }

  std::string_view text() const { return reason ? reason : "no pixels"; }

  // libjpeg only warns when its data run out or are garbled, and fills the rest with grey.
  bool lost_pixels() const {
    if (severity >= ErrorException) return true;
    const auto signs = {"remature end"sv, "bad Huffman"sv, "instead of RST"sv, "end-of-file"sv};
    return std::any_of(signs.begin(), signs.end(), [&](auto sign) { return text().find(sign) != text().npos; });
  }
};

uint8_t over_white(Quantum value, Quantum transparency) {
  const uint64_t shown = uint64_t{value} * (MaxRGB - transparency) + uint64_t{MaxRGB} * transparency;
  constexpr uint64_t kLevel = uint64_t{MaxRGB} * MaxRGB / 255;
  return static_cast<uint8_t>((shown + kLevel / 2) / kLevel);
}

cv::Mat to_8_bits(Image& image, bool grey) {
  if (!IsRGBCompatibleColorspace(image.colorspace) && !TransformColorspace(&image, RGBColorspace)) {
    fail_as_damaged("unknown colour space");
  }
  cv::Mat pixels(static_cast<int>(image.rows), static_cast<int>(image.columns), grey ? CV_8UC1 : CV_8UC3);
  cv::Mat_<cv::Vec3b> rgb(1, pixels.cols);
  for (int y = 0; y < pixels.rows; ++y) {
    const PixelPacket* from = AcquireImagePixels(&image, 0, y, image.columns, 1, &image.exception);
    if (!from) fail_as_damaged("no pixels");
    for (int x = 0; x < pixels.cols; ++x) {
      const PixelPacket& p = from[x];
      const Quantum clear = image.matte ? p.opacity : 0;
      rgb(0, x) = {over_white(p.red, clear), over_white(p.green, clear), over_white(p.blue, clear)};
    }
    if (grey) {
      cv::cvtColor(rgb, pixels.row(y), cv::COLOR_RGB2GRAY);
    } else {
      rgb.copyTo(pixels.row(y));
    }
  }
  return pixels;
}

std::string_view exif_of(const Image& image, std::string_view file) {
  size_t size = 0;
  if (const unsigned char* profile = GetImageProfile(&image, "EXIF", &size)) {
    const std::string_view exif(reinterpret_cast<const char*>(profile), size);
    return exif.substr(exif.starts_with("Exif\0\0"sv) ? 6 : 0);
  }
  if (coder_for(file) != "PNG") return {};
  // GraphicsMagick drops this chunk.
  const size_t chunk = file.substr(0, file.find("IDAT")).find("eXIf");
  return chunk == file.npos ? ""sv : file.substr(chunk + 4);
}

// 1 to 8, as EXIF and TIFF number them.
int orientation_of(const Image& image, std::string_view file) {
  int stated = image.orientation;
  if (stated == UndefinedOrientation) {
    const TiffDirectories exif = list_tiff_directories(exif_of(image, file));
    if (!exif.found.empty()) stated = exif.found[0].orientation;
  }
  return stated >= 1 && stated <= 8 ? stated : 1;
}

cv::Mat upright(cv::Mat pixels, int orientation) {
  if (orientation >= 5) pixels = pixels.t();
  constexpr int kFlipCodes[] = {0, 1, -1, 0};  // none, left to right, both ways, top to bottom
  const int flip = (orientation - 1) % 4;
  if (flip != 0) cv::flip(pixels, pixels, kFlipCodes[flip]);
  return pixels;
}

double dpi_of(const Image& image) {
  if (image.units == UndefinedResolution) return 0;
  const double dpi = image.x_resolution * (image.units == PixelsPerCentimeterResolution ? 2.54 : 1);
  if (!(dpi >= 2 && dpi < 1e5)) return 0;
  // PNG and BMP count whole pixels a metre, which makes 299.9994 of 300.
  return std::abs(dpi - std::round(dpi)) < 0.03 ? std::round(dpi) : dpi;
}

// A fax has twice as many pixels to the inch along one axis as along the other, and is shown with them made square.
cv::Size2d fax_stretch(const Image& image) {
  const double ratio = image.x_resolution / image.y_resolution;
  const bool is_fax = std::abs(std::max(ratio, 1 / ratio) - 2) < 0.2;
  return is_fax ? cv::Size2d(std::max(1.0, 1 / ratio), std::max(1.0, ratio)) : cv::Size2d(1, 1);
}

bool last_jpeg_scan_ends(std::string_view bytes) {
  return bytes.find("\xFF\xD9", bytes.rfind("\xFF\xDA")) != bytes.npos;
}

// The fourth byte of an uncompressed BMP's pixel is padding, often zero.
bool is_opaque_bmp(std::string_view bytes) { return bytes.starts_with("BM") && bytes.size() > 30 && bytes[30] == 0; }

class RasterDecoder final : public Decoder {
 public:
  explicit RasterDecoder(MappedFile file) : file_(std::move(file)), coder_(coder_for(file_.bytes())) {
    if (coder_ == "TIFF") tiff_headers_ = tiff_page_headers(file_.bytes());
  }

  int page_count() const override { return std::max(1, static_cast<int>(tiff_headers_.size())); }

  double count_pixels(int index) const override {
    const SerialOpenMp serial;
    const Images header = decode(PingBlob, index);
    const cv::Size2d stretch = stretch_of(*header);
    const double width = stretch.width * static_cast<double>(header->columns);
    const double height = stretch.height * static_cast<double>(header->rows);
    require_within_pixel_limit(width, height);
    return width * height;
  }

  Page read(int index, bool grey) const override {
    const SerialOpenMp serial;
    count_pixels(index);  // which refuses too many
    const Images image = decode(BlobToImage, index);
    if (is_opaque_bmp(file_.bytes())) image->matte = MagickFalse;
    cv::Mat pixels = to_8_bits(*image, grey);
    const cv::Size2d stretch = stretch_of(*image);
    if (stretch.area() > 1) cv::resize(pixels, pixels, {}, stretch.width, stretch.height, cv::INTER_NEAREST);
    return {upright(pixels, orientation_of(*image, file_.bytes())), dpi_of(*image) * stretch.width};
  }

 private:
  cv::Size2d stretch_of(const Image& image) const { return coder_ == "TIFF" ? fax_stretch(image) : cv::Size2d(1, 1); }

  Images decode(decltype(&BlobToImage) reader, int index) const {
    static std::once_flag started;
    std::call_once(started, [] { InitializeMagickEx(nullptr, MAGICK_OPT_NO_SIGNAL_HANDER, nullptr); });

    const std::unique_ptr<ImageInfo, decltype(&DestroyImageInfo)> info(CloneImageInfo(nullptr), DestroyImageInfo);
    *fmt::format_to(info->magick, "{}", coder_) = '\0';
    *fmt::format_to(info->filename, "{}:", coder_) = '\0';
    if (page_count() > 1) file_.overlay_start(tiff_headers_[index]);
    info->subrange = 1;
    Complaint complaint;
    Images images(reader(info.get(), file_.bytes().data(), file_.bytes().size(), &complaint), DestroyImageList);
    if (images) GetImageException(images.get(), &complaint);
    if (!images || complaint.lost_pixels()) fail_as_damaged(complaint.text());
    // Only the first warning is kept, and a harmless one may hide that the data ran out.
    if (coder_ == "JPEG" && complaint.severity != UndefinedException && !last_jpeg_scan_ends(file_.bytes())) {
      fail_as_damaged("no end-of-image mark");
    }
    return images;
  }

  MappedFile file_;
  std::string_view coder_;
  std::vector<std::string> tiff_headers_;
};

}  // namespace

std::unique_ptr<Decoder> open_raster(MappedFile file) { return std::make_unique<RasterDecoder>(std::move(file)); }

}  // namespace inkmend
