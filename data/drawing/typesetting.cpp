#include "data/drawing/typesetting.h"

#include <fmt/core.h>
#include <pango/pangocairo.h>

#include <memory>
#include <opencv2/core.hpp>
#include <stdexcept>

#include "data/drawing/canvas.h"
#include "data/text/unicode.h"

namespace inkmend {
namespace {

using Layout = Owned<PangoLayout, g_object_unref>;
using Font = Owned<PangoFontDescription, pango_font_description_free>;

// Pango keeps one default font map for each thread. Hinting is off, so a desktop's settings change nothing.
Layout lay_out(const std::string& text, const Font& font, double size, PangoAttribute* attribute) {
  const Owned<PangoContext, g_object_unref> context(pango_font_map_create_context(pango_cairo_font_map_get_default()));
  const Owned<cairo_font_options_t, cairo_font_options_destroy> options(cairo_font_options_create());
  cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_hint_metrics(options.get(), CAIRO_HINT_METRICS_OFF);
  pango_cairo_context_set_font_options(context.get(), options.get());
  pango_context_set_round_glyph_positions(context.get(), false);
  pango_context_set_language(context.get(), pango_language_from_string("und"));  // not the user's locale

  pango_font_description_set_absolute_size(font.get(), size * PANGO_SCALE);
  const Owned<PangoAttrList, pango_attr_list_unref> attributes(pango_attr_list_new());
  pango_attr_list_insert(attributes.get(), attribute);

  Layout layout(pango_layout_new(context.get()));
  pango_layout_set_font_description(layout.get(), font.get());
  pango_layout_set_attributes(layout.get(), attributes.get());
  pango_layout_set_text(layout.get(), text.data(), static_cast<int>(text.size()));
  return layout;
}

Layout lay_out(const std::string& text, const TextBlock& block) {
  const Font font(pango_font_description_new());
  pango_font_description_set_family(font.get(), block.font.c_str());
  // A hyphen added at a forced break would be missing from the transcript.
  Layout layout = lay_out(text, font, block.font_size, pango_attr_insert_hyphens_new(false));
  pango_layout_set_width(layout.get(), pango_units_from_double(block.box.width));
  pango_layout_set_wrap(layout.get(), PANGO_WRAP_WORD_CHAR);
  return layout;
}

// The first character without a glyph, or 0.
uint32_t missing_character(const PangoLayoutLine& line) {
  for (const GSList* run = line.runs; run; run = run->next) {
    const PangoGlyphString& glyphs = *static_cast<const PangoGlyphItem*>(run->data)->glyphs;
    for (int i = 0; i < glyphs.num_glyphs; ++i) {
      const PangoGlyph glyph = glyphs.glyphs[i].glyph;
      if (glyph & PANGO_GLYPH_UNKNOWN_FLAG) return glyph & ~PANGO_GLYPH_UNKNOWN_FLAG;
    }
  }
  return 0;
}

// A font map keeps a font for every size that it has met, and searches them one by one. Each page has its own size.
void renew_font_map_now_and_then() {
  constexpr int kPagesOfMap = 100;
  thread_local int pages = 0;
  if (++pages % kPagesOfMap == 0) pango_cairo_font_map_set_default(nullptr);
}

}  // namespace

TypesetText typeset(const std::string& text, const TextBlock& block, cv::Size page) {
  renew_font_map_now_and_then();
  const Canvas canvas(page);
  const Layout layout = lay_out(text, block);
  const int room = static_cast<int>(block.box.height / block.line_pitch);
  const double top = block.box.y + (block.box.height - room * block.line_pitch) / 2;
  // Fonts disagree on where Tibetan's baseline is, so the ink of all lines together is centred instead.
  const int count = std::min(room, pango_layout_get_line_count(layout.get()));
  double ink_middle = 0;
  for (int i = 0; i < count; ++i) {
    PangoRectangle ink;
    pango_layout_line_get_extents(pango_layout_get_line_readonly(layout.get(), i), &ink, nullptr);
    ink_middle += pango_units_to_double(ink.y + ink.height / 2) / count;
  }

  std::string drawn;
  for (int i = 0; i < count; ++i) {
    PangoLayoutLine* line = pango_layout_get_line_readonly(layout.get(), i);
    if (const uint32_t missing = missing_character(*line)) {
      throw std::runtime_error(fmt::format(
          "no installed font has U+{:04X}; install one that does (fonts-noto has most), or take it out of data.text",
          missing));
    }
    PangoRectangle extent;
    pango_layout_line_get_extents(line, nullptr, &extent);
    const double indent =
        line->resolved_dir == PANGO_DIRECTION_RTL ? block.box.width - pango_units_to_double(extent.width) : 0;
    cairo_move_to(canvas.pen(), block.box.x + indent, top + (i + 0.5) * block.line_pitch - ink_middle);
    pango_cairo_layout_line_path(canvas.pen(), line);
    cairo_fill(canvas.pen());
    drawn += collapse_spaces(std::string_view(text).substr(line->start_index, line->length)) + '\n';
  }
  if (const cairo_status_t status = cairo_status(canvas.pen())) {
    throw std::runtime_error(
        fmt::format("cannot draw with the font {}: {}", block.font, cairo_status_to_string(status)));
  }
  return {canvas.coverage(), drawn};
}

TextOutline outline_text(const std::string& text, const std::string& font) {
  // With one size for all text, the caches of fonts and glyphs stay small and warm.
  constexpr double kEm = 64;
  const Font description(pango_font_description_from_string(font.c_str()));
  const char* family = pango_font_description_get_family(description.get());
  if (!family || !is_font_installed(family)) {
    throw std::runtime_error(fmt::format("no font \"{}\" is installed; `fc-list : family` lists them", font));
  }
  const Layout layout = lay_out(text, description, kEm, pango_attr_fallback_new(false));
  PangoLayoutLine* line = pango_layout_get_line_readonly(layout.get(), 0);
  if (const uint32_t missing = missing_character(*line)) {
    throw std::runtime_error(fmt::format("the font {} has no U+{:04X}; choose another", font, missing));
  }
  PangoRectangle extent;
  pango_layout_line_get_extents(line, nullptr, &extent);
  TextOutline outline{.loops = {}, .advance = pango_units_to_double(extent.width) / kEm};

  // Cairo drops glyphs that lie far off its surface, and this one has no edge.
  const Owned<cairo_surface_t, cairo_surface_destroy> plane(
      cairo_recording_surface_create(CAIRO_CONTENT_ALPHA, nullptr));
  const Owned<cairo_t, cairo_destroy> pen(cairo_create(plane.get()));
  pango_cairo_layout_line_path(pen.get(), line);
  const Owned<cairo_path_t, cairo_path_destroy> path(cairo_copy_path_flat(pen.get()));
  for (int i = 0; i < path->num_data; i += path->data[i].header.length) {
    const cairo_path_data_type_t step = path->data[i].header.type;
    if (step == CAIRO_PATH_CLOSE_PATH) continue;
    if (step == CAIRO_PATH_MOVE_TO) outline.loops.emplace_back();
    outline.loops.back().emplace_back(path->data[i + 1].point.x / kEm, path->data[i + 1].point.y / kEm);
  }
  std::erase_if(outline.loops, [](const Polyline& loop) { return loop.size() < 3; });
  return outline;
}

bool is_font_installed(const std::string& family) {
  g_autofree PangoFontFamily** families = nullptr;
  int count = 0;
  pango_font_map_list_families(pango_cairo_font_map_get_default(), &families, &count);
  return std::any_of(families, families + count, [&](PangoFontFamily* installed) {
    return g_ascii_strcasecmp(pango_font_family_get_name(installed), family.c_str()) == 0;
  });
}

}  // namespace inkmend
