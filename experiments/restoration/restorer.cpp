#include "experiments/restoration/restorer.h"

#include <algorithm>
#include <opencv2/core.hpp>

#include "experiments/restoration/page_filter.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

// Eight 256×256 tiles fill a GPU. A CPU gains from batches only while they stay in its cache.
constexpr int64_t kGpuBatchPixels = int64_t{8} * 256 * 256, kCpuBatchPixels = int64_t{128} * 128;
// Pages with a side shorter than the tile each need a plan of their own.
constexpr int64_t kPlansKept = 3;

int64_t pixels_of(TileBatch batch) { return int64_t{batch.count} * batch.height * batch.width; }

}  // namespace

void set_weights_from(const std::filesystem::path& source, const NamedTensors& weights, Model& model) {
  try {
    model.set_weights(weights);
  } catch (const std::runtime_error& error) {
    fail("{}: does not fit the {} that the model keys describe: {}", source.string(), model.spec().name, error.what());
  }
}

Restorer::Restorer(Model& model, int tile)
    : model_(model),
      tiling_{.tile = tile,
              .side_multiple = model.signature().side_multiple,
              .output_channels = model.signature().output_channels,
              .batch_pixels = model.device().kind() == DeviceKind::Cuda ? kGpuBatchPixels : kCpuBatchPixels} {
  const int multiple = tiling_.side_multiple;
  if (tile < 0 || tile % multiple != 0) {
    fail("--tile is {}, but this model needs a multiple of {}, such as {}, or 0 for whole pages", tile, multiple,
         std::max(1, tile / multiple) * multiple);
  }
}

cv::Mat Restorer::restore(const cv::Mat& page) {
  if (!signature().trained) return filter_page(model_.spec(), page);
  const cv::Mat blended =
      restore_tiled(page, tiling_, [&](TileBatch batch, std::span<const float> degraded, std::span<float> restored) {
        predictor_for(batch).run(degraded, restored);
      });
  if (!cv::checkRange(blended)) fail("the model's output is not finite; its weights have diverged, so train it again");
  cv::Mat restored;
  blended.convertTo(restored, CV_8U, 255);
  return restored;
}

Predictor& Restorer::predictor_for(TileBatch batch) {
  const auto found = std::find_if(planned_.begin(), planned_.end(), [&](const Planned& planned) {
    return planned.batch.height == batch.height && planned.batch.width == batch.width;
  });
  if (found != planned_.end()) {
    planned_.splice(planned_.begin(), planned_, found);
  } else {
    // Memory goes with the pixels of a batch, so a plan for large tiles or whole pages shares it with no other.
    const auto is_large = [](TileBatch shape) { return pixels_of(shape) > kGpuBatchPixels; };
    while (!planned_.empty() &&
           (std::ssize(planned_) == kPlansKept || is_large(batch) || is_large(planned_.front().batch))) {
      planned_.pop_back();
    }
    planned_.emplace_front(model_, batch);
  }
  return planned_.front().predictor;
}

}  // namespace inkmend
