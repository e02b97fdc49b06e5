// Pages' pixels, without loss, joined with the invisible text that OCR found on them.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "data/pages/page_reader.h"

namespace inkmend {

// Each text layer is a PDF of one page, which is stretched over the pixels. A page's size follows from its dpi.
// `page_at` is called twice for each page, so that only one is held at a time.
void write_searchable_pdf(const std::filesystem::path& path, std::span<const std::string> text_layers,
                          const std::function<Page(size_t index)>& page_at);

// Whether that wrote the file, and nobody has saved it since, as one does to add a note.
bool is_own_searchable_pdf(const std::filesystem::path& path);

}  // namespace inkmend
