#include "experiments/cost.h"

#include <algorithm>
#include <opencv2/core.hpp>

#include "data/pages/page_folder.h"
#include "experiments/process/progress.h"
#include "experiments/restoration/restorer.h"
#include "experiments/statistics/quantile.h"
#include "kernels/core/error.h"
#include "nn/workload.h"

namespace inkmend {
namespace {

constexpr int kMostRuns = 1 << 12;

template <class Work>
double seconds_of(const Work& work) {
  const Stopwatch watch;
  work();
  return watch.seconds();
}

// A first run plans, and on a GPU tunes. It counts only on a CPU, and only if it is so long that this is lost in it.
template <class Work>
double median_seconds(const Device& device, double seconds, const Work& work) {
  double spent = seconds_of(work);
  if (device.kind() == DeviceKind::Cpu && spent > std::max(seconds, 5.0)) return spent;
  if (device.kind() == DeviceKind::Cuda) work();  // captures the graph
  std::vector<double> samples;
  for (spent = 0; samples.empty() || (spent < seconds && std::ssize(samples) < kMostRuns); spent += samples.back()) {
    samples.push_back(seconds_of(work));
  }
  return interpolated_quantile(samples, 0.5);
}

// The corner of the page that holds at most `across` tiles each way.
cv::Size corner_of(cv::Size page, int tile, size_t across) {
  const auto side = [&](int length) {
    const std::vector<int> starts = tile_starts(length, tile);
    return across < starts.size() ? starts[across - 1] + tile : length;
  };
  return {side(page.width), side(page.height)};
}

cv::Size largest_corner(cv::Size page, int tile, double most_tiles) {
  cv::Size corner = corner_of(page, tile, 1);
  for (size_t across = 2; corner != page; ++across) {
    const cv::Size larger = corner_of(page, tile, across);
    if (static_cast<double>(count_tiles(larger, tile)) > most_tiles) break;
    corner = larger;
  }
  return corner;
}

cv::Size first_page_in(const std::filesystem::path& folder) {
  return PageFile(list_page_files(folder).front()).read(0, Colour::kGrey).pixels.size();
}

// Weights are not planned as activations are, so the system would end the process when they filled the memory.
void require_room(const Device& device, int64_t parameters, int floats_each) {
  const double needed = 4.0 * floats_each * static_cast<double>(parameters);
  const auto free = static_cast<double>(device.free_bytes());
  if (needed <= free) return;
  fail("the weights need {:.1f} GB, but {:.1f} GB is free; lower model.width", needed / 1e9, free / 1e9);
}

}  // namespace

Size size_of(const Config& config) {
  const int patch = config.trainer.patch;
  const Arithmetic counted = count_arithmetic(config.model, patch);
  const auto flops = static_cast<double>(counted.flops);
  return {counted.parameters, flops, flops / patch / patch};
}

cv::Size page_size_of(const Config& config) {
  const DataConfig& data = config.data;
  if (data.kind == "drawn") return {data.drawn.width, data.drawn.height};
  if (data.kind == "form") {
    const std::vector<FormPage> pages = load_form(data.form.source).pages;
    const auto smaller = [](const FormPage& a, const FormPage& b) { return a.blank.total() < b.blank.total(); };
    return std::max_element(pages.begin(), pages.end(), smaller)->blank.size();
  }
  if (data.kind == "manuscript") {
    if (!data.manuscript.pages.empty()) return first_page_in(data.manuscript.pages);
    const ManuscriptMaker maker(data.manuscript);
    return {maker.config().width, maker.config().height};
  }
  if (data.root.empty()) fail("data.root is not set, so the size of a page is unknown; add data.root=DIR");
  return first_page_in(data.root / "test/degraded");
}

int64_t count_tiles(cv::Size page, int tile) {
  return std::ssize(tile_starts(page.height, tile)) * std::ssize(tile_starts(page.width, tile));
}

void time_training(const Config& config, Device& device, double seconds, Pace& pace) {
  const int64_t parameters = size_of(config).parameters;
  if (parameters == 0) return;
  require_room(device, parameters, 5);
  Model model(device, config.model, config.trainer.seed);
  const PagePool pages = noise_pages(device, model.signature(), config.trainer.patch);
  TrainSettings settings = config.trainer;
  settings.rates.assign(kMostRuns + 2, 0);  // the work is the same, and the weights cannot diverge on noise
  settings.skip_first_stage = true;
  Trainer trainer(model, pages, settings);
  pace.step_seconds = median_seconds(device, seconds, [&] { trainer.advance(1); });
  pace.peak_bytes = training_bytes(model, trainer);
  pace.recomputes = trainer.recomputes();
}

void time_restoring(const Config& config, cv::Size page, Device& device, double seconds, Pace& pace) {
  const int tile = config.trainer.patch;
  const int64_t parameters = size_of(config).parameters;
  require_room(device, parameters, 3);
  Model model(device, config.model, config.trainer.seed);
  Restorer restorer(model, tile);
  const auto time_on = [&](cv::Size size, double budget) {
    cv::Mat pixels(size, CV_8UC(model.signature().input_planes()));
    cv::RNG(1).fill(pixels, cv::RNG::UNIFORM, 0, 256);
    return median_seconds(device, budget, [&] { restorer.restore(pixels); });
  };
  // A GPU runs whole batches however few tiles there are, and a method without a network has no tiles.
  const bool whole = device.kind() == DeviceKind::Cuda || parameters == 0 || count_tiles(page, tile) == 1;
  const cv::Size part = whole ? page : largest_corner(page, tile, seconds / 2 / time_on(corner_of(page, tile, 1), 0));
  const int64_t tiles = count_tiles(page, tile), timed = count_tiles(part, tile);
  pace.page_seconds =
      time_on(part, whole ? seconds : seconds / 2) * static_cast<double>(tiles) / static_cast<double>(timed);
  pace.page = page;
  pace.tiles = parameters == 0 ? 0 : tiles;
  pace.tiles_timed = parameters == 0 ? 0 : timed;
}

Pace measure_pace(const Config& config, Device& device, double seconds) {
  Pace pace;
  time_training(config, device, seconds / 2, pace);
  time_restoring(config, page_size_of(config), device, seconds / 2, pace);
  return pace;
}

}  // namespace inkmend
