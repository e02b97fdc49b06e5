#pragma once
#include <memory>

#include "nn/model.h"
#include "nn/page_pool.h"

namespace inkmend {

// The mean loss over the same crops at every call: `batches` batches, drawn from `seed`, that visit the pages in turn.
class Validator {
 public:
  Validator(Model& model, const PagePool& pages, int batch, int patch, int batches, uint64_t seed,
            double ink_share = 0);
  ~Validator();

  double loss();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace inkmend
