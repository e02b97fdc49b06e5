#include "data/forms/synthesis/hands.h"

#include <fmt/core.h>
#include <glib.h>

#include <span>
#include <stdexcept>

#include "data/splits.h"

namespace inkmend {
namespace {

struct Face {
  const char *family, *style, *package;
  double stem = 0;  // of a hand: the width of its strokes, in ems
};

constexpr Face kTyped[] = {
    {"Liberation Sans", "", "fonts-liberation2"},      {"Liberation Sans", " Bold", "fonts-liberation2"},
    {"Liberation Serif", "", "fonts-liberation2"},     {"Liberation Mono", "", "fonts-liberation2"},
    {"Liberation Mono", " Bold", "fonts-liberation2"}, {"DejaVu Sans", "", "fonts-dejavu-core"},
    {"DejaVu Sans Mono", "", "fonts-dejavu-core"},     {"DejaVu Serif", "", "fonts-dejavu-core"}};

constexpr Face kHandwritten[] = {{"Comic Neue", " Light", "fonts-comic-neue", 0.035},
                                 {"Comic Neue", " Light Italic", "fonts-comic-neue", 0.035},
                                 {"Breip", "", "fonts-breip", 0.045}};

constexpr double kMillimetresAPoint = kMillimetresAnInch / 72;

void require_installed(std::span<const Face> faces) {
  for (const Face& face : faces) {
    if (is_font_installed(face.family)) continue;
    throw std::runtime_error(
        fmt::format("the font {} is missing; install it (apt-get install {})", face.family, face.package));
  }
}

}  // namespace

Writing some_typewriter(double mm, Dice& dice) {
  const Face face = dice.one_of(kTyped);
  return {.font = std::string(face.family) + face.style,
          .size = rounded(dice.between(8, 11.5) * kMillimetresAPoint * mm),
          .pen = rounded(dice.between(0.25, 0.45) * mm),
          .grey = dice.chance(0.5) ? 0 : dice.whole(10, 80)};
}

Writing some_hand(double mm, Dice& dice) {
  const Face face = dice.one_of(kHandwritten);
  const double size = dice.between(3.5, 8.5) * mm;
  const double pen = (dice.chance(0.8) ? dice.between(0.25, 0.45) : dice.between(0.45, 0.8)) * mm;
  return {.font = std::string(face.family) + face.style,
          .size = rounded(size),
          .slant = rounded(dice.between(-0.1, 0.25)),
          .tremor = rounded(dice.between(0.03, 0.08)),
          // People write smaller where the box is small, with the same pen.
          .thickening = rounded(std::clamp(pen - 0.7 * face.stem * size, 0.0, 0.06 * size)),
          .pen = rounded(pen),
          .grey = dice.whole(0, 115),
          .unevenness = rounded(dice.between(0.02, 0.2)),
          .seed = dice.seed()};
}

void change_pen(Writing& writing, uint32_t seed) {
  if (writing.tremor == 0) return;  // typed or stamped
  Dice dice(scramble(seed));
  const bool is_pencil = dice.chance(0.5);
  writing.grey = is_pencil ? dice.whole(70, 160) : dice.whole(30, 110);
  writing.pressure = rounded(dice.between(0.2, 0.8));
  writing.thickening = rounded(writing.thickening * dice.between(0.3, 1));
  writing.grain = is_pencil ? rounded(dice.between(0.1, 0.4)) : 0;
  writing.blue = is_pencil ? 0 : dice.whole(60, 130);
}

void require_fonts(bool hands_too) {
  require_installed(kTyped);
  if (hands_too) require_installed(kHandwritten);
}

std::vector<Polyline> tick_in(const cv::Rect2d& box, Dice& dice) {
  const auto near = [&](double x, double y) {
    const cv::Point2d share{x + dice.within(0.1), y + dice.within(0.1)};
    return rounded(box.tl() + cv::Point2d(share.x * box.width, share.y * box.height));
  };
  if (dice.chance(0.5)) return {{near(0.1, 0.1), near(0.9, 0.9)}, {near(0.9, 0.1), near(0.1, 0.9)}};
  const cv::Point2d foot = near(0.38, 0.88);
  return {{near(0.1, 0.55), foot}, {foot, near(0.9, 0.1)}};
}

std::string in_capitals(const std::string& text) {
  g_autofree char* capitals = g_utf8_strup(text.c_str(), -1);
  return capitals;
}

}  // namespace inkmend
