#include "data/pages/transcript.h"

#include <fmt/core.h>
#include <glib.h>

#include <optional>
#include <stdexcept>

#include "data/pages/decoder.h"

namespace inkmend {
namespace {

std::string to_utf8(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (bytes.empty()) return {};
  const bool utf16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  gsize length = 0;
  g_autofree char* text = g_convert(bytes.data(), static_cast<gssize>(bytes.size()), "UTF-8",
                                    utf16 ? "UTF-16" : "UTF-8", nullptr, &length, nullptr);
  if (!text || !g_utf8_validate_len(text, length, nullptr)) {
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

std::optional<std::filesystem::path> find_transcript(const std::filesystem::path& folder, std::string_view name) {
  for (const char* extension : {".txt", ".TXT", ".gt.txt"}) {
    const auto path = folder / std::string(name).append(extension);
    if (std::filesystem::exists(path)) return path;
  }
  return std::nullopt;
}

}  // namespace

std::string read_transcript(const std::filesystem::path& path) {
  try {
    return with_unix_line_ends(to_utf8(MappedFile(path).bytes()));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("cannot read {}: {}", path.string(), error.what()));
  }
}

std::string read_transcript_of(const std::filesystem::path& folder, std::string_view name) {
  if (const auto path = find_transcript(folder, name)) return read_transcript(*path);
  throw std::runtime_error(fmt::format("page {} has no transcript; add {}.txt", name, (folder / name).string()));
}

bool has_transcript(const std::filesystem::path& folder, std::string_view name) {
  return find_transcript(folder, name).has_value();
}

std::string to_nfc(const std::string& text) {
  if (!g_utf8_validate_len(text.data(), text.size(), nullptr)) return text;
  g_autofree char* composed = g_utf8_normalize(text.c_str(), -1, G_NORMALIZE_NFC);
  return composed;
}

std::string collapse_spaces(std::string_view text) {
  if (text.empty()) return {};
  g_autofree char* valid = g_utf8_make_valid(text.data(), static_cast<gssize>(text.size()));
  std::string collapsed;
  for (const char* at = valid; *at; at = g_utf8_next_char(at)) {
    if (!g_unichar_isspace(g_utf8_get_char(at))) {
      collapsed.append(at, g_utf8_next_char(at) - at);
    } else if (!collapsed.empty() && collapsed.back() != ' ') {
      collapsed += ' ';
    }
  }
  if (collapsed.ends_with(' ')) collapsed.pop_back();
  return collapsed;
}

}  // namespace inkmend
