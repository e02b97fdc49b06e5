#pragma once

#include "data/forms/form.h"
#include "data/forms/synthesis/chain.h"

namespace inkmend {

struct FormConfig {
  FormSource source{};
  uint64_t seed = 1;
  int count = 2000;         // documents, split 8:1:1; at least 3
  double handwriting = 0;   // the share of them that is filled in by hand
  double marks = 0;         // the share with ink beside the values
  double pens = 0;          // the share of what is done by hand that is in pencil or ballpoint
  bool even_light = false;  // whether training sees the scans as restoring does; the stored set is the same
  ChainConfig chain{};
};

}  // namespace inkmend
