#pragma once
#include "data/pairs.h"
#include "nn/model.h"
#include "nn/page_pool.h"

namespace inkmend {

// Puts what the model trains on onto its device, and releases each pair's pixels once they are there.
PagePool move_to_pool(const Model& model, std::vector<PagePair>& pairs);

}  // namespace inkmend
