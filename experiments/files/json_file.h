// Stored JSON files, each of which names its format and version. Slow to compile, so not for other headers.
#pragma once
#include <nlohmann/json.hpp>

#include "data/files/atomic_file.h"
#include "experiments/files/stored_file.h"
#include "kernels/core/error.h"

namespace inkmend {

using Json = nlohmann::ordered_json;

// File names need not be UTF-8, and must not cost a run its results.
std::string to_text(const Json& json);

// With a hash of its content.
void write_json_file(const std::filesystem::path& path, const char* format, const Json& content);

// Gives the content to `decode`. A cut, foreign or newer file is refused by name, with `remedy`; so is one that does
// not fit its hash, if it has one, or in which `decode` does not find what it looks for.
void decode_json_file(const std::filesystem::path& path, const char* format, const char* remedy,
                      const std::function<void(const Json&)>& decode);

// The same, and returns what `decode` makes of it.
template <class Decode>
auto read_json_file(const std::filesystem::path& path, const char* format, const char* remedy, const Decode& decode) {
  std::invoke_result_t<Decode, const Json&> decoded;
  decode_json_file(path, format, remedy, [&](const Json& json) { decoded = decode(json); });
  return decoded;
}

}  // namespace inkmend
