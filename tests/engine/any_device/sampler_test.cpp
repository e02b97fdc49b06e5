#include "nn/sampler.h"

#include <set>

#include "bench/compare.h"
#include "kernels/core/program.h"
#include "tests/engine/support/pages.h"
#include "tests/engine/support/under_test.h"

namespace inkmend {
namespace {

struct Patches {
  Floats degraded, clean;
};

// The three channels of a degraded pixel are its page, row and column; the clean one is their sum.
Patches cut(DeviceKind kind, const std::vector<std::pair<int, int>>& sizes, int batch, int side, uint64_t seed,
            int64_t step, bool in_turn = false) {
  TestPages pixels;
  std::vector<Example> examples;
  for (int page = 0; page < std::ssize(sizes); ++page) {
    const auto [height, width] = sizes[page];
    examples.push_back(
        {pixels.page(height, width, 3, [&](int y, int x, int c) { return c == 0   ? page
                                                                         : c == 1 ? y
                                                                                  : x; }),
         pixels.page(height, width, 1, [&](int y, int x, int) { return page + y + x; })});
  }
  Device device(kind);
  const PagePool pool(device, examples);
  const Buffer counter = device.upload(std::vector{step});
  const void *degraded = nullptr, *clean = nullptr;
  const auto record = [&](Recorder& recorder) {
    Tape t(recorder, {});
    const Batch patches = Sampler{pool, batch, side, seed, in_turn}(t, reinterpret_cast<int64_t*>(counter.get()));
    degraded = patches.degraded.data;
    clean = patches.clean.data;
  };
  const Program program(device, record, "", Placement::Separate);
  program.run();
  return {device.download<float>(degraded, 3 * batch * side * side),
          device.download<float>(clean, batch * side * side)};
}

int level(float value) { return static_cast<int>(std::lround(value * 255)); }

}  // namespace

DEVICE_TEST("kernels", "patches are true crops, reach every place, and extend small pages") {
  const std::vector<std::pair<int, int>> sizes{{14, 15}, {5, 3}, {12, 13}};
  constexpr int kBatch = 300, kSide = 12, kArea = kSide * kSide;
  const Patches patches = cut(kind_under_test(), sizes, kBatch, kSide, 1, 0);
  std::set<std::tuple<int, int, int>> corners;
  Patches expected;
  for (int patch = 0; patch < kBatch; ++patch) {
    const float* planes = &patches.degraded[3 * patch * kArea];
    const int page = level(planes[0]), top = level(planes[kArea]), left = level(planes[2 * kArea]);
    corners.emplace(page, top, left);
    for (int i = 0; i < 3 * kArea; ++i) {
      const int y = std::min(top + i % kArea / kSide, sizes.at(page).first - 1);
      const int x = std::min(left + i % kSide, sizes.at(page).second - 1);
      expected.degraded.push_back(static_cast<float>(i < kArea ? page : i < 2 * kArea ? y : x) / 255);
      if (i < kArea) expected.clean.push_back(static_cast<float>(page + y + x) / 255);
    }
  }
  CHECK(patches.degraded == expected.degraded);
  CHECK(patches.clean == expected.clean);
  CHECK(corners.size() == 3 * 4 + 1 + 2);
}

DEVICE_TEST("kernels", "a patch depends on its seed, step and index alone") {
  const std::vector<std::pair<int, int>> sizes{{90, 70}, {60, 80}};
  const auto clean = [&](int batch, uint64_t seed, int64_t step) {
    return cut(kind_under_test(), sizes, batch, 16, seed, step).clean;
  };
  const Floats eight = clean(8, 1, 5);
  CHECK(eight == cut(DeviceKind::Cpu, sizes, 8, 16, 1, 5).clean);
  CHECK(Floats(eight.begin(), eight.begin() + 4 * 256) == clean(4, 1, 5));
  CHECK(Floats(eight.begin() + 4 * 256, eight.end()) != clean(4, 1, 5));
  CHECK(eight != clean(8, 1, 6));
  CHECK(eight != clean(8, 2, 4));
}

DEVICE_TEST("kernels", "validation visits the pages in turn") {
  const Floats planes = cut(kind_under_test(), {{9, 9}, {9, 9}, {9, 9}}, 2, 8, 1, 1, true).degraded;
  CHECK(level(planes[0]) == 2);
  CHECK(level(planes[3 * 64]) == 0);
}

}  // namespace inkmend
