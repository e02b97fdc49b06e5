#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace inkmend {

struct TiffDirectory {
  uint64_t offset = 0;
  bool is_thumbnail = false;
  bool is_lab = false;  // CIELAB colour
  int orientation = 0;  // 1 to 8; 0 if not stated
};

struct TiffDirectories {
  std::vector<TiffDirectory> found;
  bool whole = false;  // false if a directory, or a value that one points to, lies past the end
};

// Walks a TIFF file, or an EXIF block, which has the same structure. GraphicsMagick takes a directory that is cut off
// for the end of the file, and a palette that is cut off for none.
TiffDirectories list_tiff_directories(std::string_view bytes);

// For each page of a TIFF file, the header that makes it the first. GraphicsMagick would reach it through all before
// it. Thumbnails that follow the first directory are no pages. A cut file is an error.
std::vector<std::string> tiff_page_headers(std::string_view bytes);

}  // namespace inkmend
