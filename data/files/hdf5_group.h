// The few things that datasets and checkpoints store in HDF5. Failures throw std::runtime_error with the library's
// reason, or std::system_error for a full disk or a missing permission.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

namespace inkmend {

// An 8-bit image, already deflated. HDF5 would compress on one thread; this way any thread can.
struct PackedImage {
  explicit PackedImage(const cv::Mat& pixels);
  cv::Size size;
  int channels;
  std::string zlib_stream;
};

// An image that has been read from its file. Calling it inflates the pixels, on any thread.
using FetchedImage = std::function<cv::Mat()>;

// A file or a group in it. No times are stored, so the same calls give the same bytes.
class Hdf5Group {
 public:
  // Writes what `fill` puts in the root, atomically and with a seal. `fill` must keep no group.
  static void write_file(const std::filesystem::path& path, const std::function<void(const Hdf5Group& root)>& fill);
  // Reads all of a sealed file first, to check it.
  static Hdf5Group open_file(const std::filesystem::path& path);

  Hdf5Group create_group(const std::string& name) const;
  Hdf5Group group(const std::string& name) const;
  int size() const;                        // how many groups and datasets it holds
  std::vector<std::string> names() const;  // of those

  // Attributes.
  void set(const std::string& name, int64_t value) const;
  void set(const std::string& name, double value) const;
  void set(const std::string& name, const std::string& text) const;
  bool has(const std::string& name) const;
  double number(const std::string& name) const;
  std::map<std::string, double> numbers() const;  // all of them, which must be numbers
  std::string text(const std::string& name) const;

  // Datasets of [height, width] or [height, width, 3] bytes.
  void write_image(const std::string& name, const PackedImage& image) const;
  FetchedImage fetch_image(const std::string& name) const;

  // Uncompressed datasets of float or double. Reading returns the shape.
  template <class Number>
  void write_array(const std::string& name, const std::vector<Number>& values, const std::vector<int64_t>& shape) const;
  template <class Number>
  std::vector<int64_t> read_array(const std::string& name, std::vector<Number>& values) const;

 private:
  explicit Hdf5Group(int64_t id);
  std::shared_ptr<const struct Hdf5Handle> handle_;
};

}  // namespace inkmend
