#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace inkmend {

// A text file as editors save it (UTF-8, or UTF-16 with a byte-order mark; any line ends), as UTF-8 with \n.
// Other encodings are refused by name.
std::string read_transcript(const std::filesystem::path& path);

// The transcript of the page called `name`: FOLDER/NAME.txt, or FOLDER/NAME.gt.txt as OCR tools name it.
std::string read_transcript_of(const std::filesystem::path& folder, std::string_view name);
bool has_transcript(const std::filesystem::path& folder, std::string_view name);

// Unicode's NFC. Bytes that are not UTF-8 come back as they are.
std::string to_nfc(const std::string& text);

// UTF-8 text with each run of spaces and line ends as one space, and none at either end.
std::string collapse_spaces(std::string_view text);

}  // namespace inkmend
