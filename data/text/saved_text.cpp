#include "data/text/saved_text.h"

#include <fmt/core.h>
#include <glib.h>

#include <stdexcept>

#include "data/files/mapped_file.h"
#include "data/text/unicode.h"

namespace inkmend {
namespace {

std::string to_utf8(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (bytes.empty()) return {};
  const bool utf16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  gsize length = 0;
  g_autofree char* text = g_convert(bytes.data(), static_cast<gssize>(bytes.size()), "UTF-8",
                                    utf16 ? "UTF-16" : "UTF-8", nullptr, &length, nullptr);
  if (!text || !is_utf8({text, length})) {
    throw std::runtime_error("it is not UTF-8 text; save it as UTF-8");
  }
  return {text, length};
}

std::string with_unix_line_ends(std::string_view text) {
  std::string lines;
  for (size_t i = 0; i < text.size(); ++i) {
    if (!text.substr(i).starts_with("\r\n")) lines += text[i] == '\r' ? '\n' : text[i];
  }
  return lines;
}

}  // namespace

std::string decode_text(std::string_view bytes) { return with_unix_line_ends(to_utf8(bytes)); }

std::string read_saved_text(const std::filesystem::path& path) {
  try {
    return decode_text(MappedFile(path).bytes());
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("cannot read {}: {}", path.string(), error.what()));
  }
}

}  // namespace inkmend
