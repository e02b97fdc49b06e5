#include "experiments/training/pooling.h"

#include <malloc.h>

namespace inkmend {
namespace {

constexpr size_t kPagesBetweenTrims = 32;

PageView view_of(const cv::Mat& page) { return {page.data, page.rows, page.cols, page.channels()}; }

}  // namespace

PagePool move_to_pool(const Model& model, std::vector<PagePair>& pairs) {
  std::vector<Example> examples;
  examples.reserve(pairs.size());
  for (const PagePair& pair : pairs) {
    Example& example = examples.emplace_back(Example{view_of(pair.degraded), view_of(pair.clean)});
    if (!pair.form || !model.signature().needs_form) continue;
    example.blank = view_of(pair.form->blank);
    example.mask = view_of(pair.form->mask);
  }
  return {model.device(), examples, [&](size_t copied) {
            pairs[copied].degraded.release();
            pairs[copied].clean.release();
            if (copied % kPagesBetweenTrims == 0) malloc_trim(0);  // glibc would keep the freed pages for itself
          }};
}

}  // namespace inkmend
