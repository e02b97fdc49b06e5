#include "experiments/report/text.h"

#include <glib.h>

namespace inkmend {

std::string printable(std::string_view text) {
  if (text.empty()) return {};
  g_autofree char* valid = g_utf8_make_valid(text.data(), std::ssize(text));
  std::string shown;
  for (const char* at = valid; *at; at = g_utf8_next_char(at)) {
    const gunichar point = g_utf8_get_char(at);
    const bool is_control = g_unichar_iscntrl(point) && point != '\t' && point != '\n' && point != '\r';
    const bool is_allowed = !is_control && point != 0xFFFE && point != 0xFFFF;
    shown += is_allowed ? std::string_view(at, g_utf8_next_char(at) - at) : "\uFFFD";
  }
  return shown;
}

std::string one_line(std::string_view text) {
  std::string line = printable(text);
  for (char& letter : line) {
    if (letter == '\t' || letter == '\n' || letter == '\r') letter = ' ';
  }
  return line;
}

size_t text_width(std::string_view text) {
  const std::string valid = printable(text);
  size_t width = 0;
  for (const char* at = valid.c_str(); *at; at = g_utf8_next_char(at)) {
    const gunichar point = g_utf8_get_char(at);
    width += g_unichar_iszerowidth(point) ? 0 : g_unichar_iswide(point) ? 2 : 1;
  }
  return width;
}

std::string shortened(std::string_view text, size_t width) {
  std::string valid = printable(text);
  const size_t full = text_width(valid);
  if (full <= width) return valid;
  const char* start = valid.c_str();
  const glong length = g_utf8_strlen(start, -1), kept = static_cast<glong>(length * (width - 1) / full / 2);
  return std::string(start, g_utf8_offset_to_pointer(start, kept) - start) + "…" +
         g_utf8_offset_to_pointer(start, length - kept);
}

}  // namespace inkmend
