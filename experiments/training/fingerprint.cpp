#include "experiments/training/fingerprint.h"

#include <fmt/core.h>

namespace inkmend {

std::string fingerprint(const PairSet& pages) {
  Hash hash;
  for (const std::vector<PagePair>* split : {&pages.train, &pages.val, &pages.test}) {
    hash.add(std::to_string(split->size()));
    for (const PagePair& pair : *split) {
      hash.add(fmt::format("{} {} {}", pair.name, pair.clean.cols, pair.text.value_or("")));
      for (const cv::Mat& page : {pair.degraded, pair.clean}) hash.add(page.data, page.total() * page.elemSize());
    }
  }
  if (!pages.packed_form.empty()) hash.add(pages.packed_form);
  return hash.hex();
}

std::string fingerprint(const NamedTensors& tensors) {
  Hash hash;
  for (const auto& [name, tensor] : tensors) {
    hash.add(name);
    hash.add(tensor.values.data(), tensor.values.size() * sizeof(float));
  }
  return hash.hex();
}

std::string fingerprint(const OutputPlan& plan) {
  Hash hash;
  for (const PlannedPage& page : plan.pages) hash.add(page.output.filename().string());
  return hash.hex();
}

}  // namespace inkmend
