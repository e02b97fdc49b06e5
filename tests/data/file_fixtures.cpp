#include "tests/data/file_fixtures.h"

#include <fmt/core.h>
#include <libdeflate.h>
#include <magick/api.h>

#include <memory>
#include <stdexcept>

namespace inkmend {
namespace {

using namespace std::string_literals;

std::string little_endian(size_t value, int size) {
  std::string bytes;
  for (int i = 0; i < size; ++i) bytes += static_cast<char>(value >> (8 * i));
  return bytes;
}

std::string big_endian(size_t value, int size) {
  const std::string bytes = little_endian(value, size);
  return {bytes.rbegin(), bytes.rend()};
}

std::string raw_bytes(const cv::Mat& pixels) {
  const cv::Mat whole = pixels.clone();
  return {whole.datastart, whole.dataend};
}

}  // namespace

std::string encode_as(const char* format, const cv::Mat& pixels, const char* channels) {
  InitializeMagickEx(nullptr, MAGICK_OPT_NO_SIGNAL_HANDER, nullptr);
  if (!channels) channels = pixels.channels() == 1 ? "I" : pixels.channels() == 3 ? "RGB" : "RGBA";
  const bool deep = pixels.depth() == CV_16U;
  ExceptionInfo error;
  GetExceptionInfo(&error);
  const std::unique_ptr<Image, decltype(&DestroyImage)> image(
      ConstituteImage(pixels.cols, pixels.rows, channels, deep ? ShortPixel : CharPixel, pixels.data, &error),
      DestroyImage);
  const std::unique_ptr<ImageInfo, decltype(&DestroyImageInfo)> info(CloneImageInfo(nullptr), DestroyImageInfo);
  image->depth = deep ? 16 : 8;
  info->quality = 95;
  AddDefinition(info.get(), "webp", "lossless", "true", &error);
  *fmt::format_to(image->magick, "{}", format) = '\0';
  size_t size = 0;
  const std::unique_ptr<void, decltype(&MagickFree)> blob(ImageToBlob(info.get(), image.get(), &size, &error),
                                                          MagickFree);
  DestroyExceptionInfo(&error);
  if (!blob) throw std::logic_error("cannot encode "s + format);
  return {static_cast<const char*>(blob.get()), size};
}

std::string tiff_of(const std::vector<TiffPage>& pages) {
  enum Tag { kWidth = 256, kHeight, kBits, kPhotometric = 262, kStripOffset = 273, kStripBytes = 279 };
  std::string file = "II*\0"s + little_endian(8, 4);
  for (const TiffPage& page : pages) {
    const std::string data = raw_bytes(page.pixels);
    std::map<int, int> tags = page.tags;
    tags.insert({{kWidth, page.pixels.cols},
                 {kHeight, page.pixels.rows},
                 {kBits, 8 * page.pixels.elemSize()},
                 {kPhotometric, 1},
                 {kStripOffset, 0},
                 {kStripBytes, data.size()}});
    const size_t start = file.size() + 2 + 12 * tags.size() + 4;
    tags[kStripOffset] = static_cast<int>(start);
    file += little_endian(tags.size(), 2);
    for (const auto& [tag, value] : tags) {
      const int type = value > 0xFFFF ? 4 : 3;
      file += little_endian(tag, 2) + little_endian(type, 2) + little_endian(1, 4) + little_endian(value, 4);
    }
    file += little_endian(&page == &pages.back() ? 0 : start + data.size(), 4) + data;
  }
  return file;
}

std::string with_exif_orientation(const std::string& jpeg_or_png, int orientation) {
  const std::string exif =
      "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01"s + big_endian(orientation, 2) + std::string(6, 0);
  std::string file = jpeg_or_png;
  if (file.starts_with("\xFF\xD8"))
    return file.insert(2, "\xFF\xE1" + big_endian(exif.size() + 8, 2) + "Exif\0\0"s + exif);
  const std::string chunk = "eXIf" + exif;
  constexpr size_t kEndOfHeader = 33;
  return file.insert(kEndOfHeader, big_endian(exif.size(), 4) + chunk +
                                       big_endian(libdeflate_crc32(0, chunk.data(), chunk.size()), 4));
}

std::string pdf_of(const std::vector<PdfPage>& pages) {
  const auto stream = [](const std::string& keys, const std::string& data) {
    return fmt::format("<< {} /Length {} >>\nstream\n{}\nendstream", keys, data.size(), data);
  };
  std::vector<std::string> objects{"<< /Type /Catalog /Pages 2 0 R >>", ""};
  std::string kids;
  for (const PdfPage& page : pages) {
    const size_t number = objects.size() + 1;
    kids += fmt::format("{} 0 R ", number);
    objects.push_back(
        fmt::format("<< /Type /Page /Parent 2 0 R {} /Contents {} 0 R /Resources << /XObject << /Scan {} 0 R >> "
                    "/Font << /Sans << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >> >>",
                    page.attributes, number + 1, number + 2));
    objects.push_back(stream("", page.drawing));
    objects.push_back(
        stream(fmt::format("/Subtype /Image /Width {} /Height {} /ColorSpace /DeviceGray /BitsPerComponent 8",
                           page.scan.cols, page.scan.rows),
               raw_bytes(page.scan)));
  }
  objects[1] = fmt::format("<< /Type /Pages /Kids [{}] /Count {} >>", kids, pages.size());

  std::string file = "%PDF-1.4\n", table = fmt::format("xref\n0 {}\n0000000000 65535 f \n", objects.size() + 1);
  for (size_t i = 0; i < objects.size(); ++i) {
    table += fmt::format("{:010} 00000 n \n", file.size());
    file += fmt::format("{} 0 obj\n{}\nendobj\n", i + 1, objects[i]);
  }
  return fmt::format("{}{}trailer\n<< /Size {} /Root 1 0 R >>\nstartxref\n{}\n%%EOF", file, table, objects.size() + 1,
                     file.size());
}

}  // namespace inkmend
