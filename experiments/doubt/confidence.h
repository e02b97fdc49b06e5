// From a field's signals to the probability that it was read rightly: a logistic formula.
#pragma once
#include <span>

#include "eval/text_scores.h"
#include "experiments/doubt/values.h"

namespace inkmend {

// Fitted to validation pages, as docs/reference/doubt.md says.
Signals usual_weights();

// 0 without signals.
double confidence_of(const Signals& signals, const Signals& weights);

struct JudgedValue {
  FieldValue value;
  std::string truth;
  int page;  // a number that the values of one page share

  bool is_right() const { return essence_of(value.text) == essence_of(truth); }
};

// The likeliest, under a prior about the usual weights, which a few values therefore move little.
Signals fit_weights(std::span<const JudgedValue> values);

}  // namespace inkmend
