#include "data/files/seal.h"

#include <fmt/core.h>
#include <libdeflate.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <stdexcept>

namespace inkmend {
namespace {

constexpr std::string_view kSealStart = "\ninkmend-crc32 ";
constexpr std::streamoff kBlockBytes = 1 << 18;

void require_good(const std::ios& stream) {
  if (!stream) throw std::system_error(errno ? errno : EIO, std::generic_category());
}

std::string seal_of(std::istream& in, std::streamoff bytes) {
  std::string block(kBlockBytes, '\0');
  uint32_t crc = 0;
  for (in.seekg(0); bytes > 0; bytes -= in.gcount()) {
    require_good(in.read(block.data(), std::min(bytes, kBlockBytes)));
    crc = libdeflate_crc32(crc, block.data(), in.gcount());
  }
  return fmt::format("{}{:08x}\n", kSealStart, crc);
}

}  // namespace

void add_seal(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary | std::ios::ate);
  require_good(in);
  const std::string seal = seal_of(in, in.tellg());
  std::ofstream out(file, std::ios::binary | std::ios::app);
  out << seal;
  out.close();
  require_good(out);
}

bool check_seal(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary);
  const std::streamoff sealed_bytes = in.seekg(-kSealBytes, std::ios::end).tellg();
  std::string seal(kSealBytes, '\0');
  if (!in.read(seal.data(), kSealBytes) || !seal.starts_with(kSealStart)) return false;
  if (seal != seal_of(in, sealed_bytes)) throw std::runtime_error("it is damaged");
  return true;
}

}  // namespace inkmend
