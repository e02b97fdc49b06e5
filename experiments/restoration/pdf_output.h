// The searchable PDF that `restore --pdf` makes of each input.
#pragma once
#include "eval/word_reader.h"
#include "experiments/restoration/output_plan.h"

namespace inkmend {

// Of the input that the page is from.
std::filesystem::path pdf_of(const PlannedPage& page);

// What OCR reads on a restored page. Unless `dpi_is_given`, an unlikely resolution is not believed.
std::string text_layer_of(const PlannedPage& planned, const Page& restored, const WordReader& reader,
                          bool dpi_is_given);

// Joins the pages of one input, which have been written, with their text layers. An empty layer is an error.
void write_pdf(std::span<const PlannedPage> pages, std::span<const std::string> text_layers, bool dpi_is_given);

}  // namespace inkmend
