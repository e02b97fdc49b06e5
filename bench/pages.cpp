#include "bench/pages.h"

#include <cstdlib>
#include <opencv2/core.hpp>

#include "bench/check.h"
#include "bench/steps.h"
#include "data/drawing/drawn_pages.h"
#include "data/pages/page_writer.h"
#include "experiments/cost.h"
#include "experiments/restoration/restore_files.h"
#include "kernels/core/error.h"
#include "nn/network.h"

namespace inkmend::bench {
namespace {

namespace fs = std::filesystem;
constexpr double kSeconds = 3;

struct TemporaryFolder {
  std::string path = fs::temp_directory_path() / "inkmend-bench-XXXXXX";

  TemporaryFolder() {
    if (!mkdtemp(path.data())) fail("{}: cannot be made; set TMPDIR to a folder that can be written", path);
  }
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
};

cv::Mat stained_page(cv::Size size) {
  const cv::Mat piece = draw_pair_set({.count = 3, .width = 1024, .height = 512}).test.at(0).degraded;
  return cv::repeat(piece, divide_up(size.height, piece.rows), divide_up(size.width, piece.cols))(cv::Rect({}, size))
      .clone();
}

// Before clamping, which would hide much of what an untrained model gives.
Floats restored_tile(Model& model, const cv::Mat& tile) {
  cv::Mat degraded;
  tile.convertTo(degraded, CV_32F, 1.0 / 255);
  Floats restored(tile.total());
  Predictor(model, {1, tile.rows, tile.cols}).run({degraded.ptr<float>(), degraded.total()}, restored);
  return restored;
}

Check check_page(Device& device, const ModelSpec& spec) {
  const cv::Mat tile = stained_page({64, 64});
  Device cpu(DeviceKind::Cpu, DType::F32);
  Model model(device, spec, 1), reference(cpu, spec, 1);
  const double error = relative_error(restored_tile(model, tile), restored_tile(reference, tile));
  return require(whole_model_check(device, error), "a tile");
}

// The network's, as if it took the tiles one at a time.
Work page_work(Model& model, cv::Size size, int tile) {
  const int multiple = model.signature().side_multiple;
  const auto side = [&](int length) { return std::min(tile, divide_up(length, multiple) * multiple); };
  const Work one = Work::of(restoring_launches(model.device(), model.network(), model.parameters().buffers(),
                                               side(size.height), side(size.width)));
  const int64_t tiles = count_tiles(size, tile);
  return {tiles * one.operations, tiles * one.bytes, tiles * one.flops, tiles * one.matrix_flops};
}

Row time_page(const std::string& name, Model& model, cv::Size size, int tile, const Timer& timer, double seconds) {
  const Check check = check_page(model.device(), shallow(model.spec()));
  const TemporaryFolder folder;
  const PlannedPage page{folder.path + "/page.png", 0, folder.path + "/restored.png"};
  write_png(page.input, stained_page(size));
  Restorer restorer(model, tile);
  const auto restore = [&] {
    const std::string failure = restore_files({&page, 1}, restorer).at(0);
    if (!failure.empty()) fail("{}", failure);
  };
  restore();
  return {name, page_work(model, size, tile), timer.blocking(restore, seconds), check, {{"tile", tile}}};
}

}  // namespace

cv::Size parse_page(const std::string& size) {
  const std::vector<int> sides = parse_sizes("--page", size, "WxH");
  if (int64_t{sides[0]} * sides[1] > kMaxPagePixels)
    fail("--page is {}, but a page has at most {} pixels", size, kMaxPagePixels);
  return {sides[0], sides[1]};
}

void add_pages(Benchmarks& all, Device& device, const Options& options, const std::string& size) {
  const auto add = [&](const char* model, int usual_tile, const char* size_on_cpu) {
    const char* usual = device.kind() == DeviceKind::Cuda ? "2480x3508" : size_on_cpu;  // A4 at 300 dpi
    const cv::Size page = parse_page(size.empty() ? usual : size);
    const std::string name = fmt::format("page/{}/{}x{}", model, page.width, page.height);
    const int tile = options.patch.value_or(usual_tile);
    all.push_back({name, [=, &device, &options](const Timer& timer) {
                     Model untrained(device, spec_named(model), 1);
                     return std::vector{
                         time_page(name, untrained, page, tile, timer, options.seconds.value_or(kSeconds))};
                   }});
    all.back().obstacle = patch_obstacle(spec_named(model), tile);
  };
  add("unet", 256, "1240x1754");
  add("restormer", 128, "320x224");
  add("docrestormer", 128, "320x224");
}

}  // namespace inkmend::bench
