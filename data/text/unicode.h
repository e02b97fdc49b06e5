#pragma once

#include <string>
#include <string_view>

namespace inkmend {

bool is_utf8(std::string_view bytes);

// Unicode's NFC, and the NFD of macOS's file names. Bytes that are not UTF-8 come back as they are.
std::string to_nfc(const std::string& text);
std::string to_nfd(const std::string& text);

// UTF-8 text with each run of spaces and line ends as one space, and none at either end.
std::string collapse_spaces(std::string_view text);

// A file's name as UTF-8. One in another encoding is escaped as in a URL, "caf%E9", so that no two become the same.
std::string name_as_utf8(const std::string& name);

}  // namespace inkmend
