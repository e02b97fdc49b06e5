// All that there is to know about one made-up form, and its JSON.
#pragma once

#include "data/alignment/aligner.h"
#include "data/forms/synthesis/chain.h"
#include "data/forms/synthesis/filling.h"

namespace inkmend {

struct DocumentRecord {
  std::string name{};
  uint64_t seed = 0;  // of its set
  FormSource source{};
  int page = 0;              // of the blank, from 0
  uint32_t blank_crc32 = 0;  // of that page's pixels
  std::vector<Entry> values{};
  std::vector<Writing> marks{};
  Degradation degradation{};

  std::vector<cv::Rect> scored_boxes() const;
  std::string scored_text() const;  // a line a box
};

// The alignment's statistics are for people; reading ignores them.
std::string to_json_text(const DocumentRecord& record, const Alignment& alignment);

// Errors give the reason alone.
DocumentRecord parse_record(const std::string& json);

}  // namespace inkmend
