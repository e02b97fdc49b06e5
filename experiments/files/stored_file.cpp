#include "experiments/files/stored_file.h"

#include <array>
#include <cerrno>
#include <fstream>

#include "kernels/core/error.h"

namespace inkmend {

void refuse_newer_format(const std::string& file, int64_t version) {
  if (version <= kRunFormatVersion) return;
  fail("{}: written in format {} by a newer inkmend, and this one reads format {}; upgrade inkmend", file, version,
       kRunFormatVersion);
}

std::string read_text_file(const std::filesystem::path& file, size_t max_bytes) {
  std::ifstream in(file, std::ios::binary);
  std::string text;
  // In pieces, because a pipe does not know its size.
  for (std::array<char, 4096> piece{}; in;) {
    in.read(piece.data(), piece.size());
    text.append(piece.data(), static_cast<size_t>(in.gcount()));
    if (text.size() > max_bytes) fail("{}: larger than {} MiB; is it the right file?", file.string(), max_bytes >> 20);
  }
  if (!in.eof()) fail("{}: cannot be read ({})", file.string(), std::generic_category().message(errno));
  return text;
}

}  // namespace inkmend
