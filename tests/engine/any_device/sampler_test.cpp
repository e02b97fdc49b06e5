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
  const Program program(device, record, "", Allocation::Separate);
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

DEVICE_TEST("kernels", "a share of the patches holds what the blank lacks, wherever that is") {
  constexpr int kBatch = 200, kSide = 8, kPage = 120;
  TestPages pixels;
  const auto print = [](int y, int, int) { return y % 20 == 10 ? 100 : 255; };
  const PageView blank = pixels.page(kPage, kPage, 1, print);
  const auto patches_with_writing = [&](int top, int left, double share) {
    const PageView clean = pixels.page(kPage, kPage, 1, [&](int y, int x, int) {
      return y >= top && y < top + 6 && x >= left && x < left + 6 ? 0 : print(y, x, 0);
    });
    Device device(kind_under_test());
    const PagePool pool(device, std::vector<Example>{{clean, clean, blank, blank}});
    const Buffer step = device.upload(std::vector{int64_t{0}});
    const void* cut = nullptr;
    const auto record = [&](Recorder& recorder) {
      Tape t(recorder, {});
      cut = Sampler{pool, kBatch, kSide, 1, false, share}(t, reinterpret_cast<int64_t*>(step.get())).clean.data;
    };
    const Program program(device, record, "", Allocation::Separate);
    program.run();
    const Floats levels = device.download<float>(cut, kBatch * kSide * kSide);
    int found = 0;
    for (auto patch = levels.begin(); patch != levels.end(); patch += kSide * kSide) {
      found += *std::min_element(patch, patch + kSide * kSide) == 0 ? 1 : 0;
    }
    return found;
  };
  CHECK(patches_with_writing(60, 60, 0) < 10);
  CHECK(std::abs(patches_with_writing(60, 60, 0.5) - kBatch / 2) < 25);
  for (const auto& [top, left] : {std::pair{0, 0}, {60, 60}, {kPage - 6, kPage - 6}}) {
    CHECK(patches_with_writing(top, left, 1) == kBatch);
  }
}

TEST_CASE("the rate warms up to the cosine curve") {
  const std::vector<float> plain = cosine_rates(1, 100), warmed = cosine_rates(1, 100, 0.1);
  CHECK(warmed[0] == doctest::Approx(0.1));
  CHECK(warmed[4] == doctest::Approx(plain[4] / 2));
  CHECK(std::equal(plain.begin() + 9, plain.end(), warmed.begin() + 9));
}

DEVICE_TEST("kernels", "validation visits the pages in turn") {
  const Floats planes = cut(kind_under_test(), {{9, 9}, {9, 9}, {9, 9}}, 2, 8, 1, 1, true).degraded;
  CHECK(level(planes[0]) == 2);
  CHECK(level(planes[3 * 64]) == 0);
}

}  // namespace inkmend
