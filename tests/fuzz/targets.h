// The parsers that we wrote, each fed any bytes: by libFuzzer in scripts/fuzz, and by mutation_test.cpp.
#pragma once
#include <span>
#include <string>
#include <string_view>

namespace inkmend {

struct FuzzTarget {
  std::string_view name;  // also that of its folder in seeds/
  void (*read)(const std::string& bytes);

  // False if the parser refuses the bytes with a message. Whatever is thrown is a fault.
  bool accepts(const std::string& bytes) const;
};

std::span<const FuzzTarget> fuzz_targets();

}  // namespace inkmend
