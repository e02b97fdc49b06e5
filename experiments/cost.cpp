#include "experiments/cost.h"

#include <algorithm>
#include <chrono>
#include <opencv2/core.hpp>

#include "experiments/restoration/restorer.h"
#include "kernels/core/error.h"
#include "nn/workload.h"

namespace inkmend {
namespace {

constexpr int kMostRuns = 1 << 12;

template <class Work>
double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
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
  std::sort(samples.begin(), samples.end());
  return (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2;
}

// The corner of the page that holds at most `across` tiles each way.
cv::Size corner_of(cv::Size page, int tile, size_t across) {
  const auto side = [&](int length) {
    const std::vector<int> starts = tile_starts(length, tile);
    return across < starts.size() ? starts[across - 1] + tile : length;
  };
  return {side(page.width), side(page.height)};
}

cv::Size first_page_in(const std::filesystem::path& folder) {
  const std::vector<NamedPage> pages = list_pages(folder);
  if (pages.empty()) fail("{}: holds no page", folder.string());
  return PageFile(pages[0].where.file).read(pages[0].where.index, Colour::kGrey).pixels.size();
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
  if (data.root.empty()) fail("data.root is not set, so the size of a page is unknown");
  return first_page_in(data.root / "test/degraded");
}

int64_t count_tiles(cv::Size page, int tile) {
  return std::ssize(tile_starts(page.height, tile)) * std::ssize(tile_starts(page.width, tile));
}

void time_training(const Config& config, Device& device, double seconds, Pace& pace) {
  if (size_of(config).parameters == 0) return;
  Model model(device, in_last_stage(config.model), config.trainer.seed);
  const PagePool pages = noise_pages(device, model.signature(), config.trainer.patch);
  TrainSettings settings = config.trainer;
  settings.rates.assign(kMostRuns + 2, 0);  // the work is the same, and the weights cannot diverge on noise
  Trainer trainer(model, pages, settings);
  pace.step_seconds = median_seconds(device, seconds, [&] { trainer.advance(1); });
  pace.peak_bytes = training_bytes(model, trainer);
  pace.recomputes = trainer.recomputes();
}

void time_restoring(const Config& config, cv::Size page, Device& device, double seconds, Pace& pace) {
  const int tile = config.trainer.patch;
  Model model(device, config.model, config.trainer.seed);
  Restorer restorer(model, tile);
  const auto time_on = [&](cv::Size size, double budget) {
    cv::Mat pixels(size, CV_8UC(model.signature().input_planes()));
    cv::RNG(1).fill(pixels, cv::RNG::UNIFORM, 0, 256);
    return median_seconds(device, budget, [&] { restorer.restore(pixels); });
  };
  const int64_t tiles = count_tiles(page, tile);
  const auto tiles_in = [&](cv::Size part) { return static_cast<double>(count_tiles(part, tile)); };
  // A GPU runs whole batches however few tiles there are, and is quick enough for the whole page. So is a filter.
  cv::Size part = device.kind() == DeviceKind::Cuda || !model.signature().trained ? page : corner_of(page, tile, 1);
  double taken = time_on(part, part == page ? seconds : 0);
  size_t across = 1;
  while (corner_of(page, tile, across) != page && 2 * taken * tiles_in(corner_of(page, tile, across + 1)) < seconds) {
    ++across;
  }
  if (part != page && across > 1) taken = time_on(part = corner_of(page, tile, across), seconds / 2);
  pace.page = page;
  pace.tiles = tiles;
  pace.tiles_timed = count_tiles(part, tile);
  pace.page_seconds = taken * static_cast<double>(tiles) / tiles_in(part);
}

Pace measure_pace(const Config& config, Device& device, double seconds) {
  Pace pace;
  time_training(config, device, seconds / 2, pace);
  time_restoring(config, page_size_of(config), device, seconds / 2, pace);
  return pace;
}

}  // namespace inkmend
