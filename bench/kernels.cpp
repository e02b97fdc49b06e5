#include "bench/kernels.h"

#include "bench/check.h"
#include "bench/ladders/rung.h"

namespace inkmend::bench {
namespace {

constexpr double kSeconds = 0.05;
constexpr const char* kDirections[] = {"/forward", "/backward"};

std::vector<Shape> model_shapes(const CaseRow& row, const Device& device, const Options& options) {
  if (!options.shapes.empty()) return options.shapes;
  std::vector<Shape> shapes;
  for (const Shape& s : row.in_unet) shapes.push_back({options.unet_batch(), s.h, s.w, s.c});
  for (const Shape& s : row.in_docrestormer) shapes.push_back({options.restormer_batch(device), s.h, s.w, s.c});
  return shapes;
}

std::optional<std::string> obstacle_to(const CaseRow& row, const Shape& s) {
  // A case's other tensors are up to eight times as large, and are counted in 32 bits.
  if (static_cast<double>(s.n) * s.h * s.w * s.c >= 0x1p28) return "fewer than 2^28 values";
  return row.limits.unmet_by(s);
}

// A row for each direction that has launches and is selected.
std::vector<Row> rows_of(const std::string& name, const Rig& rig, const Options& options,
                         const std::function<Timing(const std::vector<Launch>&)>& time, const Check& check = {}) {
  std::vector<Row> rows;
  for (const bool backward : {false, true}) {
    const std::vector<Launch> launches = rig.launches(backward);
    const std::string row = name + kDirections[backward];
    if (launches.empty() || !options.selects(row)) continue;
    rows.push_back({row, Work::of(launches), time ? time(launches) : Timing{}, check});
  }
  return rows;
}

Benchmark benchmark_of(const std::string& name, Device& device, const Options& options, const Rig::Build& build,
                       const Rig::Build& reference, Passes passes) {
  const auto run = [=, &device, &options](const Timer& timer) {
    Rig rig(device, build, passes);
    const Check check = check_case(device, rig, reference, passes);
    return rows_of(
        name, rig, options,
        [&](const auto& launches) { return timer.launches(launches, options.seconds.value_or(kSeconds)); }, check);
  };
  return {.name = name,
          .run = run,
          .count = [=, &device, &options] { return rows_of(name, Rig(device, build, passes), options, {}); },
          .endings = {kDirections, kDirections + (passes == Passes::Both ? 2 : 1)}};
}

void add_ladder(Benchmarks& all, Device& device, const Options& options, const CaseRow& shipped) {
  const std::vector<Rung> rungs = ladder_of(shipped, device);
  if (rungs.empty()) return;
  std::vector<Shape> shapes = model_shapes(shipped, device, options);
  if (options.shapes.empty()) shapes.resize(1);
  for (const Shape& shape : shapes) {
    const OpCase reference = shipped.at(shape);
    for (const Rung& rung : rungs) {
      all.push_back(benchmark_of("ladder/" + reference.name + "/" + rung.name, device, options,
                                 rung.row.at(shape).build, reference.build, rung.passes));
      all.back().obstacle = obstacle_to(shipped, shape);
      all.back().lacks_gpu = device.kind() != DeviceKind::Cuda;
    }
  }
}

}  // namespace

void add_kernels(Benchmarks& all, Device& device, const Options& options) {
  const std::vector<CaseRow> table = case_table();
  for (const CaseRow& row : table) {
    std::vector<Shape> shapes = model_shapes(row, device, options);
    if (options.shapes.empty()) shapes.insert(shapes.end(), row.small.begin(), row.small.end());
    for (const Shape& shape : shapes) {
      const OpCase op = row.at(shape);
      all.push_back(benchmark_of("kernel/" + op.name, device, options, op.build, op.build, Passes::Both));
      all.back().obstacle = obstacle_to(row, shape);
    }
  }
  for (const CaseRow& row : table) add_ladder(all, device, options, row);
}

}  // namespace inkmend::bench
