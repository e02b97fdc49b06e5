#pragma once
#include <string>
#include <string_view>

namespace inkmend {

// HTML of what OCR read, with each wrong word or syllable in <del> and what belongs there in <ins>. Both texts are
// normalised already. Of a long page, it gives the start.
std::string mark_errors_html(std::string_view read, std::string_view reference);

}  // namespace inkmend
