// Users' text, made fit to show.
#pragma once
#include <string>
#include <string_view>

namespace inkmend {

// Valid UTF-8 that XML allows: other bytes, and control characters but tabs and line ends, become U+FFFD.
std::string printable(std::string_view text);

// The same, with a space for each tab and line end.
std::string one_line(std::string_view text);

// How many columns of a terminal it takes.
size_t text_width(std::string_view text);

// At most about `width` columns. The middle goes, since long names tend to differ at their ends.
std::string shortened(std::string_view text, size_t width);

}  // namespace inkmend
