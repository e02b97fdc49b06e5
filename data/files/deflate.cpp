#include "data/files/deflate.h"

#include <libdeflate.h>

#include <memory>
#include <stdexcept>

namespace inkmend {

std::string deflate_quickly(const cv::Mat& image) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> fastest(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!fastest) throw std::bad_alloc();
  const cv::Mat whole = image.isContinuous() ? image : image.clone();
  const size_t size = whole.total() * whole.elemSize();
  std::string stream(libdeflate_zlib_compress_bound(fastest.get(), size), '\0');
  stream.resize(libdeflate_zlib_compress(fastest.get(), whole.data, size, stream.data(), stream.size()));
  return stream;
}

void inflate_into(cv::Mat& image, std::string_view stream) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  const libdeflate_result result = libdeflate_zlib_decompress(inflater.get(), stream.data(), stream.size(), image.data,
                                                              image.total() * image.elemSize(), nullptr);
  if (result != LIBDEFLATE_SUCCESS) throw std::runtime_error("a stored image is damaged");
}

}  // namespace inkmend
