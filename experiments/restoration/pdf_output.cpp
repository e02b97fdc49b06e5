#include "experiments/restoration/pdf_output.h"

#include <strings.h>

#include <algorithm>

#include "data/pages/searchable_pdf.h"
#include "experiments/process/progress.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

constexpr double kAssumedDpi = 300;

// Cameras say 72 dpi whatever they see, which would make a page longer than any office's paper.
bool knows_dpi(const Page& page, const PlannedPage& planned, bool dpi_is_given) {
  constexpr int kCameraDpi = 72, kLongestInches = 17;
  if (dpi_is_given || strcasecmp(planned.input.extension().c_str(), ".pdf") == 0) return page.dpi > 0;
  const bool is_long = std::max(page.pixels.cols, page.pixels.rows) > kLongestInches * kCameraDpi;
  return page.dpi > 0 && !(page.dpi == kCameraDpi && is_long);
}

}  // namespace

std::filesystem::path pdf_of(const PlannedPage& page) {
  return page.output.parent_path() / page.input.stem().concat(".pdf");
}

std::string text_layer_of(const PlannedPage& planned, const Page& restored, const WordReader& reader,
                          bool dpi_is_given) {
  const double dpi = knows_dpi(restored, planned, dpi_is_given) ? restored.dpi : kAssumedDpi;
  return reader.text_layer({restored.pixels, dpi}, Layout::kPage, planned.output);
}

void write_pdf(std::span<const PlannedPage> pages, std::span<const std::string> text_layers, bool dpi_is_given) {
  const std::filesystem::path file = pdf_of(pages[0]);
  // A PDF that lacked a page would pass for whole.
  if (std::count(text_layers.begin(), text_layers.end(), "") > 0) {
    fail("{}: not written, since a page failed", file.string());
  }
  bool assumed = false;
  write_searchable_pdf(file, text_layers, [&](size_t i) {
    Page page = read_page(pages[i].output, Colour::kAsStored);
    if (knows_dpi(page, pages[i], dpi_is_given)) return page;
    assumed = true;
    return Page{page.pixels, kAssumedDpi};
  });
  if (!assumed) return;
  warn(fmt::format("{}: gives no likely resolution, so its PDF assumes {} dpi; --dpi N names another.",
                   pages[0].input.string(), kAssumedDpi));
}

}  // namespace inkmend
