#include "experiments/files/hash.h"

#include <fmt/core.h>
#include <xxhash.h>

namespace inkmend {

void Hash::add(const void* bytes, size_t size) { value_ = XXH3_64bits_withSeed(bytes, size, value_); }

std::string Hash::hex() const { return fmt::format("{:016x}", value_); }

std::string fingerprint(std::string_view text) {
  Hash hash;
  hash.add(text);
  return hash.hex();
}

}  // namespace inkmend
