#include "experiments/files/json_file.h"

#include "data/text/saved_text.h"
#include "experiments/files/hash.h"

namespace inkmend {
namespace {

constexpr const char* kHashKey = "content_hash";
constexpr size_t kMaxBytes = size_t{256} << 20;

// People edit some of these files, and make others by redirecting a command's output.
std::string text_of(const std::filesystem::path& path, const char* remedy) {
  const std::string bytes = read_text_file(path, kMaxBytes);
  try {
    return decode_text(bytes);
  } catch (const std::runtime_error& error) {
    fail("{}: cut short, damaged or not written by inkmend ({}); {}", path.string(), error.what(), remedy);
  }
}

// Of the values, so that line ends and indentation do not count.
std::string hash_of(const Json& json) { return fingerprint(to_text(json)); }

bool fits_its_hash(Json& json) {
  if (!json.contains(kHashKey)) return true;
  const Json stored = json.at(kHashKey);
  json.erase(kHashKey);
  return stored == hash_of(json);
}

}  // namespace

std::string to_text(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

void write_json_file(const std::filesystem::path& path, const char* format, const Json& content) {
  Json json{{"format", format}, {"format_version", kRunFormatVersion}};
  json.update(content);
  const std::string hash = hash_of(json);
  json[kHashKey] = hash;
  write_file(path, to_text(json));
}

void decode_json_file(const std::filesystem::path& path, const char* format, const char* remedy,
                      const std::function<void(const Json&)>& decode) {
  std::string detail;
  try {
    Json json = Json::parse(text_of(path, remedy));
    if (json.at("format") == format) {
      refuse_newer_format(path.string(), json.at("format_version").get<int64_t>());
      if (fits_its_hash(json)) return decode(json);
      fail("{}: damaged or edited since it was written; {}", path.string(), remedy);
    }
  } catch (const Json::parse_error& error) {
    const std::string_view reason = error.what();  // "[its number] where - what; last read: 'any bytes'"
    const size_t start = reason.find(' ') + 1;
    detail = fmt::format(" ({})", reason.substr(start, reason.find("; last read") - start));
  } catch (const Json::exception&) {  // the same message as for another format
  }
  fail("{}: cut short, damaged or not written by inkmend{}; {}", path.string(), detail, remedy);
}

}  // namespace inkmend
