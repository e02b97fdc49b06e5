// Edits a fillable PDF, so that it shows what its blank prints.
#pragma once

#include "data/forms/qpdf.h"

namespace inkmend {

// The widget keeps its border and ground.
void erase_value(QPDFFormFieldObjectHelper& widget);

// Comments, typed notes and drawn signatures are someone's entries, and go with the widgets that do not print.
void keep_printed_widgets(QPDFPageObjectHelper& page);

// Layers may be meant only for the screen, or only for paper.
void show_printed_layers(QPDF& pdf);

}  // namespace inkmend
