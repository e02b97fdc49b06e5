#include "eval/summary.h"

#include <cmath>

namespace inkmend {

Summary summarise(std::span<const PageShare> pages) {
  PageShare total;
  for (const PageShare& page : pages) total += page;
  Summary summary{total.value()};
  double squares = 0;
  for (const PageShare& page : pages) {
    ++(page.value() ? summary.pages : summary.left_out);
    if (page.value()) squares += std::pow(*page.value() - *summary.mean, 2) * page.weight;
  }
  if (summary.pages > 1) summary.deviation = std::sqrt(squares / total.weight * summary.pages / (summary.pages - 1));
  return summary;
}

}  // namespace inkmend
