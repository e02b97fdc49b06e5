// Stored JSON files, each of which names its format and version. Slow to compile, so not for other headers.
#pragma once
#include <nlohmann/json.hpp>

#include "data/files/atomic_file.h"
#include "experiments/files/stored_file.h"
#include "kernels/core/error.h"

namespace inkmend {

using Json = nlohmann::ordered_json;

// File names need not be UTF-8, and must not cost a run its results.
inline std::string to_text(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

inline void write_json_file(const std::filesystem::path& path, const char* format, const Json& content) {
  Json json{{"format", format}, {"format_version", kRunFormatVersion}};
  json.update(content);
  write_file(path, to_text(json));
}

// Returns what `decode` makes of the content. A cut, foreign or newer file is refused by name, with `remedy`.
template <class Decode>
auto read_json_file(const std::filesystem::path& path, const char* format, const char* remedy, const Decode& decode) {
  const Json json = Json::parse(read_text_file(path, size_t{256} << 20), nullptr, false);
  try {
    if (json.at("format") == format) {
      refuse_newer_format(path.string(), json.at("format_version").get<int64_t>());
      return decode(json);
    }
  } catch (const Json::exception&) {  // the same message as for another format
  }
  fail("{}: cut short, damaged or not written by inkmend; {}", path.string(), remedy);
}

}  // namespace inkmend
