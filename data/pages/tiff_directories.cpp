#include "data/pages/tiff_directories.h"

#include <cstdint>
#include <set>
#include <stdexcept>

#include "data/pages/decoder.h"

namespace inkmend {
namespace {

constexpr uint64_t kSubfileTypeTag = 254, kPhotometricTag = 262, kOrientationTag = 274;
constexpr uint64_t kBigTiff = 43;

uint64_t size_of_type(uint64_t type) {
  constexpr uint64_t kSizes[] = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
  return type < std::size(kSizes) ? kSizes[type] : 0;
}

struct Numbers {
  std::string_view bytes;
  bool overrun = false;

  bool holds(uint64_t offset, uint64_t size) {
    if (offset > bytes.size() || size > bytes.size() - offset) overrun = true;
    return !overrun;
  }

  // Of the byte that is `rank` places from a number's most significant one.
  uint64_t place(uint64_t rank, uint64_t size) const { return bytes[0] == 'M' ? rank : size - 1 - rank; }

  // Of an offset, which is also where the header keeps that of the first directory.
  uint64_t word_size() { return at(2, 2) == kBigTiff ? 8 : 4; }

  uint64_t at(uint64_t offset, uint64_t size) {
    if (!holds(offset, size)) return 0;
    uint64_t value = 0;
    for (uint64_t i = 0; i < size; ++i) {
      value = value << 8 | static_cast<uint8_t>(bytes[offset + place(i, size)]);
    }
    return value;
  }
};

}  // namespace

TiffDirectories list_tiff_directories(std::string_view bytes) {
  Numbers file{bytes};
  const uint64_t word = file.word_size(), count_size = word == 8 ? 8 : 2, entry_size = 4 + 2 * word;

  std::vector<TiffDirectory> found;
  std::set<uint64_t> seen;  // a chain may loop
  uint64_t walked = 0;      // bytes, which pass the file's size only if directories overlap
  for (uint64_t start = file.at(word, word); start != 0 && seen.insert(start).second;) {
    TiffDirectory& directory = found.emplace_back(TiffDirectory{start});
    uint64_t entry = start + count_size;
    for (uint64_t left = file.at(start, count_size); left > 0 && !file.overrun; --left, entry += entry_size) {
      file.holds(0, walked += entry_size);
      const uint64_t tag = file.at(entry, 2), item_size = size_of_type(file.at(entry + 2, 2));
      const uint64_t size = item_size * file.at(entry + 4, word), value = entry + 4 + word;
      if (size > word) {
        file.holds(file.at(value, word), size);
      } else if (tag == kSubfileTypeTag) {
        directory.is_thumbnail = (file.at(value, size) & 1) != 0;
      } else if (tag == kPhotometricTag) {
        directory.is_lab = file.at(value, size) >= 8 && file.at(value, size) <= 10;
      } else if (tag == kOrientationTag) {
        directory.orientation = static_cast<int>(file.at(value, size));
      }
    }
    start = file.at(entry, word);
  }
  return {std::move(found), !file.overrun};
}

std::vector<std::string> tiff_page_headers(std::string_view bytes) {
  const TiffDirectories directories = list_tiff_directories(bytes);
  if (!directories.whole || directories.found.empty()) fail_as_damaged("a page's directory lies past the end");
  Numbers file{bytes};
  const uint64_t word = file.word_size();
  std::vector<std::string> headers;
  for (const TiffDirectory& directory : directories.found) {
    if (directory.is_lab) throw std::runtime_error("its colours are CIELAB; save it as RGB");
    if (directory.is_thumbnail && !headers.empty()) continue;
    std::string& header = headers.emplace_back(bytes.substr(0, 2 * word));
    for (uint64_t i = 0; i < word; ++i) {
      header[word + file.place(i, word)] = static_cast<char>(directory.offset >> 8 * (word - 1 - i));
    }
  }
  return headers;
}

}  // namespace inkmend
