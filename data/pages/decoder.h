// What PageFile asks of a file format. Errors give the reason alone; PageFile adds the file's name.
#pragma once

#include <memory>
#include <string_view>

#include "data/files/mapped_file.h"
#include "data/pages/page_reader.h"

namespace inkmend {

class Decoder {
 public:
  virtual ~Decoder() = default;
  virtual int page_count() const = 0;
  virtual double count_pixels(int index) const = 0;
  virtual Page read(int index, bool grey) const = 0;  // RGB unless `grey`
};

std::unique_ptr<Decoder> open_raster(MappedFile file);
std::unique_ptr<Decoder> open_pdf(MappedFile file);

void require_within_pixel_limit(double width, double height);
[[noreturn]] void fail_as_damaged(std::string_view detail);

}  // namespace inkmend
