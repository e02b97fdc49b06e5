#include <doctest/doctest.h>

#include <filesystem>
#include <random>
#include <set>

#include "experiments/files/stored_file.h"
#include "tests/fuzz/targets.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

std::string mutated(std::string bytes, std::mt19937& random) {
  static const std::vector<std::string> words{
      "{",  "}", "[",  "]",  ":",    ",",      "&a ", "*a",    "<<: ",       "!",     "|",          "'",
      "\"", "#", "- ", "\n", "\r",   " ",      "\\",  "-1",    "0",          "1e300", "0.5",        "null",
      "~",  "?", "\t", "=",  "\xE9", "\u00A0", "nan", "---\n", "4294967304", "\x7F",  {'\0', '\0'}, "\xFF\xFF"};
  const size_t at = random() % bytes.size(), length = random() % 12;
  switch (random() % 5) {
    case 0: bytes[at] = static_cast<char>(random()); return bytes;
    case 1: return bytes.insert(at, words[random() % words.size()]);
    case 2: return bytes.replace(at, 1, words[random() % words.size()]);
    case 3: return bytes.insert(at, bytes.substr(random() % bytes.size(), length));
    default: return bytes.replace(at, length, " ");
  }
}

TEST_CASE("fuzz: each parser reads its seeds, and reads or refuses every mutation of them") {
  constexpr int kMutationsOfSeed = 300;
  for (const FuzzTarget& target : fuzz_targets()) {
    std::mt19937 random(1);
    int tried = 0, accepted = 0;
    for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(fs::path(INKMEND_SEEDS) / target.name), {})) {
      INFO(file);
      const std::string seed = read_text_file(file, 1 << 20);
      REQUIRE_NOTHROW(target.read(seed));
      for (int i = 0; i < kMutationsOfSeed; ++i, ++tried) {
        std::string bytes = seed;
        for (int edit = 0; edit <= i % 3; ++edit) bytes = mutated(bytes, random);
        INFO(bytes);
        CHECK_NOTHROW(accepted += target.accepts(bytes));
      }
    }
    INFO(std::string(target.name));
    CHECK(accepted > 0);
    CHECK(accepted < tried);
  }
}

}  // namespace
}  // namespace inkmend
