#include "bench/profile.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "bench/nvtx.h"

namespace inkmend::bench {
namespace {

std::string direction_of(const Launch& launch) { return launch.label.backward ? "/backward" : "/forward"; }

LaunchTimes one_pass(Backend& backend, const Program& step) {
  const std::vector<Launch>& launches = step.launches();
  const auto layer_of = [&](size_t i) { return launches[i].label.layer + direction_of(launches[i]); };
  std::optional<NvtxRange> layer;
  const auto start = [&](size_t i) {
    if (i == 0 || layer_of(i) != layer_of(i - 1)) layer.emplace(layer_of(i));
    const NvtxRange operation(launches[i].name);
    launches[i].run();
  };
  if constexpr (kWithCuda) {
    if (Cuda* gpu = backend.as_cuda()) {
      // Steps keep the GPU busy while the host queues the launches, so that the host's delay is not timed.
      for (int i = 0; i < 4; ++i) step.run();
      return time_with_events(*gpu, launches.size(), start);
    }
  }
  LaunchTimes times;
  for (size_t i = 0; i < launches.size(); ++i) times.push_back(backend.time([&] { start(i); }));
  return times;
}

// A row for each distinct name, in the order of first launches.
std::vector<Row> grouped(const std::vector<Launch>& launches, const std::vector<LaunchTimes>& passes,
                         const std::function<std::string(const Launch&)>& name_of) {
  std::vector<Row> rows;
  std::map<std::string, std::vector<size_t>> members;
  for (size_t i = 0; i < launches.size(); ++i) {
    const auto [group, is_new] = members.try_emplace(name_of(launches[i]));
    if (is_new) rows.push_back({group->first, {}});
    group->second.push_back(i);
  }
  for (Row& row : rows) {
    std::vector<double> sums(passes.size());
    for (const size_t i : members[row.name]) {
      row.work.add(launches[i]);
      for (size_t pass = 0; pass < passes.size(); ++pass) sums[pass] += passes[pass][i];
    }
    row.timing = Timing::of(sums);
  }
  return rows;
}

std::vector<Row> slowest_first(std::vector<Row> rows) {
  std::stable_sort(rows.begin(), rows.end(),
                   [](const Row& a, const Row& b) { return a.timing.median > b.timing.median; });
  return rows;
}

}  // namespace

std::vector<LaunchTimes> time_each_launch(Device& device, const Program& step, int passes) {
  // The libraries plan for each stream, and the side lane's launches are new to this one.
  if (device.kind() == DeviceKind::Cuda) one_pass(device.backend(), step);
  const NvtxRange range("profile");
  std::vector<LaunchTimes> times(passes);
  for (LaunchTimes& pass : times) pass = one_pass(device.backend(), step);
  return times;
}

std::vector<Row> profile_rows(const std::string& name, const std::vector<Launch>& launches,
                              const std::vector<LaunchTimes>& passes) {
  std::set<std::string> two_way;
  for (const Launch& launch : launches) {
    if (launch.label.backward) two_way.insert(launch.label.layer);
  }
  const auto by_size = [&](const Launch& launch) {
    return fmt::format("{}/size/{}/{}B,{}FLOP", name, launch.name, launch.cost.bytes, launch.cost.flops);
  };
  const auto by_layer = [&](const Launch& launch) {
    return name + "/layer/" + launch.label.layer + (two_way.contains(launch.label.layer) ? direction_of(launch) : "");
  };
  const auto by_kernel = [&](const Launch& launch) { return name + "/kernel/" + launch.name; };

  std::vector<Row> rows;
  for (const std::vector<Row>& part :
       {slowest_first(grouped(launches, passes, by_size)), grouped(launches, passes, by_layer),
        slowest_first(grouped(launches, passes, by_kernel)),
        grouped(launches, passes, [&](const Launch&) { return name + "/all"; })}) {
    rows.insert(rows.end(), part.begin(), part.end());
  }
  for (Row& row : rows) row.extras["of_step"] = row.timing.median / rows.back().timing.median;
  return rows;
}

}  // namespace inkmend::bench
