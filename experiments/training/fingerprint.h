// Short hashes of content, which tell whether a resumed run still has the inputs that it began with.
#pragma once
#include <string>
#include <string_view>

#include "data/pairs.h"
#include "nn/named_tensors.h"

namespace inkmend {

std::string fingerprint(std::string_view text);
std::string fingerprint(const PairSet& pages);
std::string fingerprint(const NamedTensors& tensors);

}  // namespace inkmend
