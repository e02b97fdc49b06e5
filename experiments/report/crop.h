// Which pages a gallery shows, and what of them.
#pragma once
#include "experiments/scoring/score_sheet.h"

namespace inkmend {

// At most `count`, the first and the last among them.
template <class Item>
std::vector<Item> evenly_spread(const std::vector<Item>& all, size_t count) {
  if (all.size() <= count) return all;
  std::vector<Item> chosen;
  for (size_t i = 0; i < count; ++i) chosen.push_back(all[i * (all.size() - 1) / (count - 1)]);
  return chosen;
}

// A piece of at most `size`, where there is both writing and damage. No restored page has a say, so the choice cannot
// flatter one.
cv::Rect telling_crop(const PagePair& pair, cv::Size size = {384, 224});

// "TITLE, 31.20 dB, CER 0.0310"
std::string page_caption(std::string_view title, const ScoredPage& page);
// ", CER 0.0310", or nothing.
std::string describe_errors(const std::optional<Reading>& reading);

}  // namespace inkmend
