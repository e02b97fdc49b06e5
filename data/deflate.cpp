#include "data/deflate.h"

#include <libdeflate.h>

#include <memory>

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

}  // namespace inkmend
