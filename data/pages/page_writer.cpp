// PNG's container is a few chunks around one zlib stream. libdeflate makes that stream faster than zlib, which is all
// that libpng can use.
#include "data/pages/page_writer.h"

#include <libdeflate.h>

#include <cmath>
#include <fstream>
#include <stdexcept>

#include "data/files/atomic_file.h"
#include "data/files/deflate.h"

namespace inkmend {
namespace {

using namespace std::string_literals;

std::string big_endian(size_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
          static_cast<char>(value)};
}

void append_chunk(std::string& png, std::string_view type, std::string_view data) {
  png += big_endian(data.size());
  const size_t start = png.size();
  png.append(type).append(data);
  png += big_endian(libdeflate_crc32(0, &png[start], png.size() - start));
}

std::string software_chunk(std::string_view software) {
  std::string chunk;
  append_chunk(chunk, "tEXt", "Software\0"s.append(software));
  return chunk;
}

// Each row becomes its filter's number and its difference from the row above.
cv::Mat filter_rows(const cv::Mat& pixels) {
  constexpr uint8_t kUpFilter = 2;
  const int length = pixels.cols * pixels.channels();
  const cv::Mat zeros = cv::Mat::zeros(1, length, CV_8U);
  cv::Mat rows(pixels.rows, 1 + length, CV_8U);
  for (int y = 0; y < pixels.rows; ++y) {
    const uint8_t* here = pixels.ptr(y);
    const uint8_t* above = y > 0 ? pixels.ptr(y - 1) : zeros.ptr();
    uint8_t* out = rows.ptr(y);
    *out++ = kUpFilter;
#pragma omp simd
    for (int i = 0; i < length; ++i) out[i] = here[i] - above[i];
  }
  return rows;
}

}  // namespace

std::string encode_png(const cv::Mat& pixels, double dpi, std::string_view software) {
  if (pixels.empty() || (pixels.type() != CV_8UC1 && pixels.type() != CV_8UC3)) {
    throw std::runtime_error("a PNG needs 8-bit grey or RGB pixels, and at least one");
  }
  const std::string format = pixels.channels() == 1 ? "\x08\0\0\0\0"s : "\x08\x02\0\0\0"s;
  const std::string stream = deflate_quickly(filter_rows(pixels));
  std::string png = "\x89PNG\r\n\x1A\n";
  append_chunk(png, "IHDR", big_endian(pixels.cols) + big_endian(pixels.rows) + format);
  if (!software.empty()) png += software_chunk(software);
  if (dpi > 0) {
    const std::string per_metre = big_endian(std::lround(dpi / 0.0254));
    append_chunk(png, "pHYs", per_metre + per_metre + '\x01');
  }
  constexpr size_t kChunkBytes = 1 << 20;  // some readers refuse very long chunks
  for (size_t at = 0; at < stream.size(); at += kChunkBytes) {
    append_chunk(png, "IDAT", std::string_view(stream).substr(at, kChunkBytes));
  }
  append_chunk(png, "IEND", "");
  return png;
}

void write_png(const std::filesystem::path& path, const cv::Mat& pixels, double dpi, std::string_view software) {
  write_file(path, encode_png(pixels, dpi, software));
}

bool was_written_by(const std::filesystem::path& path, std::string_view software) {
  constexpr int kSignatureAndHeaderBytes = 33;
  const std::string expected = software_chunk(software);
  std::string found(expected.size(), '\0');
  std::ifstream(path, std::ios::binary).seekg(kSignatureAndHeaderBytes).read(found.data(), std::ssize(found));
  return found == expected;
}

}  // namespace inkmend
