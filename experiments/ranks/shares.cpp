#include "experiments/ranks/shares.h"

#include <array>
#include <cstring>

#include "experiments/scoring/results.h"

namespace inkmend {
namespace {

// An item from each rank at a time, so that a long list of pages is never held twice.
template <class Item, class Encode, class Decode>
std::vector<Item> collect(Group& group, const std::vector<Item>& share, const Encode& encode, const Decode& decode) {
  if (group.size() == 1) return share;
  int64_t rounds = std::ssize(share);
  group.largest({&rounds, 1});
  std::vector<Item> all;
  for (int64_t round = 0; round < rounds; ++round) {
    // The first byte tells an empty result from none.
    for (const std::string& bytes : group.gather(round < std::ssize(share) ? "+" + encode(share[round]) : "")) {
      if (!bytes.empty()) all.push_back(decode(bytes.substr(1)));
    }
  }
  return all;
}

using PageHeader = std::array<int, 3>;

std::string encode_page(const cv::Mat& page) {
  const PageHeader header{page.rows, page.cols, page.type()};
  std::string bytes(reinterpret_cast<const char*>(header.data()), sizeof header);
  for (int y = 0; y < page.rows; ++y) bytes.append(page.ptr<char>(y), page.cols * page.elemSize());
  return bytes;
}

cv::Mat decode_page(std::string bytes) {
  PageHeader header{};
  std::memcpy(header.data(), bytes.data(), sizeof header);
  return cv::Mat(header[0], header[1], header[2], bytes.data() + sizeof header).clone();
}

}  // namespace

std::vector<std::string> collect(Group& group, const std::vector<std::string>& share) {
  return collect(group, share, std::identity(), std::identity());
}

std::vector<cv::Mat> collect(Group& group, const std::vector<cv::Mat>& share) {
  return collect(group, share, encode_page, decode_page);
}

ScoreSheet collect(Group& group, const ScoreSheet& share) {
  return collect(
      group, share, [](const ScoredPage& page) { return to_json_text({page}); },
      [](const std::string& text) { return from_json_text(text).at(0); });
}

}  // namespace inkmend
