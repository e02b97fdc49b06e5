#include "data/text/unicode.h"

#include <glib.h>

namespace inkmend {
namespace {

std::string normalised(const std::string& text, GNormalizeMode mode) {
  if (!is_utf8(text)) return text;
  g_autofree char* normal = g_utf8_normalize(text.c_str(), -1, mode);
  return normal;
}

}  // namespace

bool is_utf8(std::string_view bytes) { return g_utf8_validate_len(bytes.data(), bytes.size(), nullptr); }

std::string to_nfc(const std::string& text) { return normalised(text, G_NORMALIZE_NFC); }

std::string to_nfd(const std::string& text) { return normalised(text, G_NORMALIZE_NFD); }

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

std::string name_as_utf8(const std::string& name) {
  if (is_utf8(name)) return name;
  g_autofree char* escaped = g_uri_escape_string(name.c_str(), " /", /*allow_utf8=*/true);
  return escaped;
}

}  // namespace inkmend
