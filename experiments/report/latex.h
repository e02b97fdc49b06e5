// Tables for pdflatex. They are plain ASCII, and need only the packages booktabs and graphicx.
#pragma once
#include <span>

#include "experiments/report/table.h"

namespace inkmend {

// A letter that LaTeX's standard fonts lack is given by its number, as [U+0F40].
std::string escape_latex(std::string_view text);

// One float, or several if it is wider or longer than a page.
std::string to_latex(const Table& table);

// A document that inputs each NAME.tex.
std::string latex_document(std::span<const std::string> names);

}  // namespace inkmend
