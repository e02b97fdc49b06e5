#include "experiments/report/marked_text.h"

#include <algorithm>
#include <vector>

#include "experiments/report/html.h"

namespace inkmend {
namespace {

constexpr size_t kWordsShown = 160, kWordsAligned = 1000;  // enough more that the cut does not disturb those shown

struct Word {
  std::string_view letters, ending;
};

// Not letters, since a tag inside a Tibetan stack would tear it apart.
std::vector<Word> words_of(std::string_view text) {
  std::vector<Word> words;
  while (!text.empty() && words.size() < kWordsAligned) {
    constexpr std::string_view kTsheg = "\u0F0B";
    const size_t space = text.find(' '), tsheg = text.substr(0, space).find(kTsheg);
    const size_t end = tsheg != text.npos ? tsheg + kTsheg.size() : std::min(space, text.size());
    words.push_back({text.substr(0, end), text.substr(end, end == space ? 1 : 0)});
    text.remove_prefix(end + words.back().ending.size());
  }
  return words;
}

}  // namespace

std::string mark_errors_html(std::string_view read, std::string_view reference) {
  const std::vector<Word> got = words_of(read), wanted = words_of(reference);
  // The most words that got[i…] and wanted[j…] have in common, in order.
  std::vector<std::vector<int>> common(got.size() + 1, std::vector<int>(wanted.size() + 1));
  for (size_t i = got.size(); i-- > 0;) {
    for (size_t j = wanted.size(); j-- > 0;) {
      common[i][j] =
          got[i].letters == wanted[j].letters ? common[i + 1][j + 1] + 1 : std::max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const auto text_of = [](const Word& word) { return escape_html(word.letters).append(word.ending); };
  std::string html, wrong, missed;
  const auto close_error = [&] {
    if (!wrong.empty()) html += "<del>" + wrong + "</del>";
    if (!missed.empty()) html += "<ins>" + missed + "</ins>";
    wrong.clear();
    missed.clear();
  };
  size_t i = 0, j = 0;
  const auto has_more = [&] { return i < got.size() || j < wanted.size(); };
  while (has_more() && std::max(i, j) < kWordsShown) {
    const bool has_both = i < got.size() && j < wanted.size();
    if (has_both && got[i].letters == wanted[j].letters) {
      close_error();
      html += text_of(got[i].ending.empty() ? wanted[j] : got[i]);
      ++i;
      ++j;
    } else if (j == wanted.size() || (has_both && std::pair(common[i + 1][j], j) >= std::pair(common[i][j + 1], i))) {
      wrong += text_of(got[i++]);
    } else {
      missed += text_of(wanted[j++]);
    }
  }
  close_error();
  return html + (has_more() ? " …" : "");
}

}  // namespace inkmend
