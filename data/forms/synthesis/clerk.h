// One person's typewriter or hand, which writes each value so that it fits its box.
#pragma once

#include <optional>

#include "data/forms/synthesis/values.h"
#include "data/forms/synthesis/writing.h"

namespace inkmend {

int length_of(const std::string& text);  // in characters

class Clerk {
 public:
  Clerk(bool by_hand, double dpi, Dice& dice);

  Writing tick(const Field& field);

  // Empty if no value fits. A field that is `skipped` still takes its turn, so that the second surname stays the
  // second.
  std::optional<Writing> write(const Field& field, Holds holds, bool check_digit_follows, bool skipped);

 private:
  bool spills(const Field& field);
  Writing started(const Field& field);

  bool by_hand_;
  double mm_;
  Dice& dice_;
  Writing style_;
  bool capitals_;
  Filer filer_;
};

}  // namespace inkmend
