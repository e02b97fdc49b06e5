// Short hashes of content, which tell whether a resumed run still has the inputs and the checkpoint that it had.
#pragma once
#include <string>
#include <string_view>

#include "data/pairs.h"
#include "experiments/restoration/output_plan.h"
#include "nn/named_tensors.h"

namespace inkmend {

// Each piece is seeded with the hash of those before it, so their order and their boundaries count.
class Hash {
 public:
  void add(const void* bytes, size_t size);
  void add(std::string_view text) { add(text.data(), text.size()); }
  std::string hex() const;

 private:
  uint64_t value_ = 0;
};

std::string fingerprint(std::string_view text);
std::string fingerprint(const PairSet& pages);
std::string fingerprint(const NamedTensors& tensors);
std::string fingerprint(const OutputPlan& plan);

}  // namespace inkmend
