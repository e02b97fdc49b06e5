// Pages spread over the ranks, each to exactly one, and their results brought back to the leader in the pages' order.
#pragma once
#include <opencv2/core/mat.hpp>

#include "experiments/scoring/score_sheet.h"
#include "kernels/collective/group.h"

namespace inkmend {

template <class Item>
std::vector<Item> share_of(const Group& group, const std::vector<Item>& items) {
  std::vector<Item> share;
  for (size_t i = group.rank(); i < items.size(); i += group.size()) share.push_back(items[i]);
  return share;
}

// `share` has a result for each item that share_of gave this rank, or is empty on all ranks. The leader gets the
// results of all items, and the others nothing.
std::vector<std::string> collect(Group& group, const std::vector<std::string>& share);
std::vector<cv::Mat> collect(Group& group, const std::vector<cv::Mat>& share);
ScoreSheet collect(Group& group, const ScoreSheet& share);

}  // namespace inkmend
