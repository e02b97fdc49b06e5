// Short hashes of content. Stored files and the names of runs hold them, so they must never change.
#pragma once
#include <cstdint>
#include <string>
#include <string_view>

namespace inkmend {

// Each piece is seeded with the hash of those before it, so their order and their boundaries count.
class Hash {
 public:
  void add(const void* bytes, size_t size);
  void add(std::string_view text) { add(text.data(), text.size()); }
  std::string hex() const;

 private:
  uint64_t value_ = 0;
};

std::string fingerprint(std::string_view text);

}  // namespace inkmend
