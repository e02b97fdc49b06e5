#include "data/forms/synthesis/marks.h"

#include <numbers>

#include "data/forms/synthesis/hands.h"
#include "data/forms/synthesis/values.h"
#include "data/geometry.h"

namespace inkmend {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

cv::Point2d middle_of(const cv::Rect2d& box) { return (box.tl() + box.br()) / 2; }

void turn(Writing& mark, double degrees) {
  mark.angle = rounded(degrees);
  const cv::Matx22d rotation = rotation_by(mark.angle);
  mark.at = rotation * mark.at;
  for (Polyline& stroke : mark.strokes) {
    for (cv::Point2d& point : stroke) point = rotation * point;
  }
}

// Each kind draws itself about the origin, or about the origin at the middle of `target` if it has one.
struct Scribe {
  double mm;
  Dice& dice;
  Filer filer{dice};

  cv::Point2d stray(double x, double y) { return {dice.within(x), dice.within(y)}; }

  Polyline loop(cv::Point2d radii, double turns, double unsteadiness) {
    Polyline points;
    const double start = dice.between(0, kTurn);
    for (int i = 0; i <= cvCeil(12 * turns); ++i) {
      const double angle = start + i * kTurn / 12,
                   drift = 1 + unsteadiness * (2 * std::sin(0.31 * i) + dice.within(0.6));
      points.emplace_back(drift * radii.x * std::cos(angle), drift * radii.y * std::sin(angle));
    }
    return points;
  }

  Polyline line(double half_width, double y) {
    return {cv::Point2d(-half_width, y) + stray(mm, 0.4 * mm), cv::Point2d(0, y) + stray(0, 0.3 * mm),
            cv::Point2d(half_width, y) + stray(mm, 0.4 * mm)};
  }

  void signature(Writing& mark, cv::Size2d /*target*/) {
    const double height = dice.between(2, 5) * mm;
    double x = 0;
    for (int word = dice.whole(1, 3); word > 0; --word, x += height) {
      Polyline& stroke = mark.strokes.emplace_back();
      for (int i = 0, count = dice.whole(6, 16); i < count; ++i, x += 0.35 * height) {
        const double reach = (i < 3 || dice.chance(0.2) ? 1.8 : 0.5) * height * dice.between(0.4, 1);
        const double y = i % 2 == 0 ? 0.4 * reach : -reach;
        stroke.emplace_back(x - mark.slant * y + dice.within(0.6 * reach), y);
      }
    }
    if (dice.chance(0.6))
      mark.strokes.push_back({{x, 0.3 * height}, {x / 2, height}, {-height, dice.between(0.5, 2) * height}});
    turn(mark, dice.between(-20, 8));
  }

  void scribble(Writing& mark, cv::Size2d /*target*/) {
    const double height = dice.between(1, 6) * mm, step = dice.between(0.2, 1.5) * mm;
    Polyline& stroke = mark.strokes.emplace_back();
    for (int i = dice.whole(2, 22); i >= 0; --i) {
      stroke.push_back(cv::Point2d(i * step, i % 2 == 0 ? height : -height) + stray(0.5 * height, 0.5 * height));
    }
    turn(mark, dice.within(180));
  }

  void stamp(Writing& mark, cv::Size2d /*target*/) {
    mark.font = some_typewriter(mm, dice).font;
    mark.text = dice.one_of(words::kStamps);
    const bool dated = dice.chance(0.6);
    if (dated) mark.text += '\n' + filer.invent({Holds::kDate, 10}).text;
    mark.size = rounded(dice.between(2.5, dated ? 5 : 9) * mm);
    mark.justification = Justification::kCentre;
    mark.slant = mark.tremor = mark.thickening = 0;
    mark.unevenness = rounded(dice.between(0.1, 0.3));
    const cv::Rect2d text = bounds_of(mark);
    mark.at = -middle_of(text);
    const bool round = dated && dice.chance(0.6);
    for (int frame = dice.whole(1, 2); frame > 0; --frame) {
      const double x = text.width / 2 + (1 + frame) * 1.2 * mm, y = text.height / 2 + (1 + frame) * 1.2 * mm;
      if (round) {
        mark.strokes.push_back(loop({x + mm, x + mm}, 1.2, 0));
      } else {
        mark.strokes.insert(mark.strokes.end(),
                            {{{-x, -y}, {x, -y}}, {{x, -y}, {x, y}}, {{x, y}, {-x, y}}, {{-x, y}, {-x, -y}}});
      }
    }
    turn(mark, dice.within(35));
  }

  void tick(Writing& mark, cv::Size2d /*target*/) {
    const double side = dice.between(2.5, 10) * mm;
    mark.strokes = tick_in({0, 0, side, side}, dice);
  }

  void note(Writing& mark, cv::Size2d /*target*/) {
    mark.text = filer.invent({dice.chance(0.4) ? Holds::kText : Holds::kAnything, dice.whole(3, 30)}).text;
    if (dice.chance(0.4)) mark.text = in_capitals(mark.text);
    turn(mark, dice.chance(0.25) ? 90 - 180 * dice.whole(0, 1) + dice.within(3) : dice.within(8));
  }

  // As a registry or a fax machine prints it.
  void reference(Writing& mark, cv::Size2d /*target*/) {
    mark = some_typewriter(mm, dice);
    mark.text = filer.invent({Holds::kAnything, 24}).text;
  }

  void circle(Writing& mark, cv::Size2d word) {
    const cv::Point2d radii{word.width / 2 + dice.between(0.3, 2.5) * mm, word.height / 2 + dice.between(0.6, 2) * mm};
    mark.strokes = {loop(radii, dice.between(0.95, 2.1), 0.05)};
    turn(mark, dice.within(8));
  }

  void underline(Writing& mark, cv::Size2d word) {
    const double half_width = word.width * dice.between(0.5, 1.5);
    mark.strokes = {line(half_width, word.height / 2 + dice.between(0.3, 1) * mm)};
  }

  void strike(Writing& mark, cv::Size2d word) {
    for (int i = dice.whole(1, 2); i > 0; --i) mark.strokes.push_back(line(word.width * dice.between(0.55, 1.5), 0));
    turn(mark, dice.within(6));
  }

  // The rest of a value, after its field or under it.
  void overflow(Writing& mark, cv::Size2d field) {
    mark.text = filer.invent({Holds::kAnything, dice.whole(6, 20)}).text;
    mark.size = std::min(mark.size, rounded(5 * mm));
    mark.at = dice.chance(0.5) ? cv::Point2d(field.width / 2 - mark.size, 0.35 * mark.size)
                               : cv::Point2d(dice.within(field.width / 2), field.height / 2 + 0.6 * mark.size);
  }
};

struct Kind {
  const char* name;
  void (Scribe::*draw)(Writing&, cv::Size2d);
  std::vector<cv::Rect> MarkedPage::*targets = nullptr;
};

// A kind that is listed twice is twice as common.
constexpr Kind kKinds[] = {{"signature", &Scribe::signature},
                           {"scribble", &Scribe::scribble},
                           {"stamp", &Scribe::stamp},
                           {"tick", &Scribe::tick},
                           {"note", &Scribe::note},
                           {"note", &Scribe::note},
                           {"reference", &Scribe::reference},
                           {"circle", &Scribe::circle, &MarkedPage::words},
                           {"circle", &Scribe::circle, &MarkedPage::words},
                           {"underline", &Scribe::underline, &MarkedPage::words},
                           {"strike", &Scribe::strike, &MarkedPage::words},
                           {"overflow", &Scribe::overflow, &MarkedPage::fields}};

double share_inside(const cv::Rect2d& ink, const std::vector<cv::Rect>& boxes) {
  double area = 0;
  for (const cv::Rect& box : boxes) area += (ink & cv::Rect2d(box)).area();
  return area / ink.area();
}

// Says whether it found the mark a place.
bool settle(Writing& mark, const cv::Rect2d& target, const MarkedPage& page, Dice& dice) {
  constexpr int kTries = 40;
  constexpr double kMostInFields = 0.3;
  // The mean level under it: half of the free marks look for bare paper, and none sits on a dark bar.
  const double least_level = target.empty() && dice.chance(0.5) ? 245 : 180;
  const cv::Rect2d ink = bounds_of(mark);
  const cv::Point2d room{page.blank.cols - ink.width, page.blank.rows - ink.height};
  for (int tries = target.empty() ? kTries : 1; tries > 0 && !ink.empty(); --tries) {
    const cv::Point2d corner =
        target.empty() ? cv::Point2d{dice.between(0, room.x), dice.between(0, room.y)} : ink.tl() + middle_of(target);
    if (!cv::Rect2d(0, 0, room.x, room.y).contains(corner)) continue;
    const cv::Rect2d placed(corner, ink.size());
    if (share_inside(placed, page.scored) > 0 || share_inside(placed, page.fields) > kMostInFields) continue;
    if (cv::mean(page.blank(cv::Rect(placed) & cv::Rect({}, page.blank.size())))[0] < least_level) continue;
    mark.move_by(corner - ink.tl());
    return true;
  }
  return false;
}

}  // namespace

std::vector<Writing> invent_marks(const MarkedPage& page, Dice& dice) {
  Scribe scribe{page.dpi / kMillimetresAnInch, dice};
  std::vector<Writing> marks;
  const int wanted = dice.whole(8, 24);
  for (int tries = 0; tries < 3 * wanted && std::ssize(marks) < wanted; ++tries) {
    const Kind kind = dice.one_of(kKinds);
    if (kind.targets != nullptr && (page.*kind.targets).empty()) continue;
    const cv::Rect2d target = kind.targets != nullptr ? dice.one_of(page.*kind.targets) : cv::Rect();
    Writing mark = some_hand(scribe.mm, dice);
    if (dice.chance(0.1)) mark.pen = rounded(dice.between(0.8, 1.6) * scribe.mm);  // a marker
    (scribe.*kind.draw)(mark, target.size());
    mark.name = kind.name;
    if (settle(mark, target, page, dice)) marks.push_back(std::move(mark));
  }
  return marks;
}

}  // namespace inkmend
