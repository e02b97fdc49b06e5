// Text as editors save it: UTF-8, or UTF-16 with a byte-order mark, and any line ends.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace inkmend {

// As UTF-8 with \n. Any other encoding throws, with the reason alone.
std::string decode_text(std::string_view bytes);

// The same of a file, which errors name.
std::string read_saved_text(const std::filesystem::path& path);

}  // namespace inkmend
