#include <doctest/doctest.h>

#include <filesystem>
#include <set>
#include <thread>

#include "autograd/activation_ops.h"
#include "bench/cases.h"
#include "bench/check.h"
#include "bench/comparison.h"
#include "bench/profile.h"
#include "bench/results_json.h"
#include "bench/steps.h"

namespace inkmend::bench {
namespace {
using doctest::Approx;
using doctest::Contains;

std::vector<Launch> step_launches(Device& device, const char* name, bool recompute = false) {
  Model model(device, shallow(spec_named(name)), 1);
  const PagePool pages = noise_pages(device, model.signature(), 16);
  return Trainer(model, pages, {.batch = 1, .patch = 16, .rates = {1}, .recompute = recompute}).program().launches();
}

Results made_up_results() {
  return {.device = "a \"card\"",
          .environment = {{"cuDNN", "9"}},
          .cold = true,
          .peaks = {1e9, 8e9, 2e9},
          .rows = {{"one", {1, 2000000, 0, 0}, Timing::of({4, 4, 4}), {"a peer", 0.25, 0.5}, {{"tile", 64}}},
                   {"two", {3, 1000, 10000000, 8000000}, Timing::of({10, 8, 12})}},
          .failures = {{"three", "wrong"}}};
}

}  // namespace

TEST_CASE("timings, and shares of the peaks, meet worked values") {
  const Timing timing = Timing::of({8, 1, 2, 4});
  CHECK(std::vector{timing.min, timing.lower_quartile, timing.median, timing.upper_quartile, timing.max} ==
        std::vector<double>{1, 1.75, 3, 5, 8});
  CHECK(timing.spread() == Approx(3.25 / 3));
  const Results results = made_up_results();
  const Shares moving(results.rows[0], results.peaks), computing(results.rows[1], results.peaks);
  CHECK(moving.larger() == Approx(0.5));
  CHECK(moving.bound() == std::string("memory"));
  CHECK(computing.larger() == Approx(0.2));  // 1 ms of products and 1 ms of vectors, in 10
  CHECK(computing.bound() == std::string("arithmetic"));
}

TEST_CASE("a case's launches leave out the rig's own, and products count as matrix work") {
  Device cpu(DeviceKind::Cpu, DType::F32);
  const std::vector<CaseRow> table = case_table();
  const Rig rig(cpu, table.at(0).at({2, 4, 4, 8}).build);
  const Work forward = Work::of(rig.launches(false)), backward = Work::of(rig.launches(true));
  CHECK(forward.operations == 1);
  CHECK(forward.bytes == 4 * (2 * 256 + 8 * 9 * 8));
  CHECK(forward.matrix_flops == 2 * 32 * 8 * 9 * 8);
  CHECK(backward.flops == 2 * forward.flops);
}

TEST_CASE("the case table times every operation of the models' steps at a model's shape") {
  Device cpu(DeviceKind::Cpu, DType::F32);
  std::set<std::string> timed;
  for (const CaseRow& row : case_table()) {
    if (row.in_unet.empty() && row.in_docrestormer.empty()) continue;
    const Rig rig(cpu, row.at(row.small.at(0)).build);
    for (const bool backward : {false, true}) {
      for (const Launch& launch : rig.launches(backward)) timed.insert(launch.name);
    }
  }
  for (const char* model : {"unet", "hybrid", "docrestormer"}) {
    std::set<std::string> missing;
    for (const Launch& launch : step_launches(cpu, model)) missing.insert(launch.name);
    for (const std::string& name : timed) missing.erase(name);
    CHECK_MESSAGE(missing.empty(), "add to bench/cases/ a row with ", *missing.begin());
  }
}

TEST_CASE("a wrong result or gradient is refused before it is timed") {
  const auto gelu_case = [](bool wrong) {
    return [wrong](Rig& rig, Tape& t) {
      const Var x = rig.activation({1, 5, 3, 8});
      rig.output(wrong ? t.result(gelu(t, x).value, [&t, x](const Tensor& dy) { t.add_gradient(x.gradient, dy); })
                       : gelu(t, x));
    };
  };
  for (const DType precision : {DType::F32, Device(DeviceKind::Cpu).precision()}) {
    Device device(DeviceKind::Cpu, precision);
    Rig right(device, gelu_case(false)), wrong(device, gelu_case(true));
    CHECK_NOTHROW(check_case(device, right, gelu_case(false), Passes::Both));
    CHECK_THROWS_WITH(check_case(device, wrong, gelu_case(false), Passes::Both), Contains("gradient"));
  }
  CHECK(largest_difference({.leaves = {}, .gradients = {}, .outputs = {{1, NAN}}, .seeds = {}},
                           {.leaves = {}, .gradients = {}, .outputs = {{1, 2}}, .seeds = {}})
            .error == INFINITY);
  CHECK_THROWS(require({"anything", NAN, 1}, "it"));
}

TEST_CASE("every case passes the check that comes before its timing") {
  for (const DType precision : {DType::F32, Device(DeviceKind::Cpu).precision()}) {
    Device cpu(DeviceKind::Cpu, precision);
    for (const CaseRow& row : case_table()) {
      const OpCase op = row.at(row.small.at(0));
      INFO(op.name);
      Rig rig(cpu, op.build);
      CHECK_NOTHROW(check_case(cpu, rig, op.build, Passes::Both));
    }
  }
}

TEST_CASE("a run goes on past a failed benchmark, and then fails") {
  Device cpu(DeviceKind::Cpu, DType::F32);
  const Benchmarks both{{"bad", [](const Timer&) -> std::vector<Row> { throw std::length_error("it is wrong"); }},
                        {"good", [](const Timer&) {
                           return std::vector{Row{"good", {}}};
                         }}};
  const Results results = run_benchmarks(cpu, both, {}, [](const std::string&) {});
  CHECK(results.rows.size() == 1);
  CHECK_THROWS_WITH(require_no_failures(results), "bad: it is wrong");
}

TEST_CASE("a timer warms up, takes five samples at least, and repeats nothing in a cold one") {
  Device cpu(DeviceKind::Cpu, DType::F32);
  int runs = 0;
  const std::vector<Launch> counting{{"count", {}, Lane::Side, 7, [&] { ++runs; }}};
  CHECK(Timer(cpu, true).launches(counting, 0).samples == 5);
  CHECK(runs == 2 + 5);
  CHECK(Timer(cpu, false).launches(counting, 1e6).samples == 101);
  CHECK(runs < kMostRuns);
}

TEST_CASE("a timer notices that there are more threads than cores" *
          doctest::skip(!std::filesystem::exists("/proc/self/schedstat"))) {
  Device cpu(DeviceKind::Cpu, DType::F32);
  std::vector<std::jthread> rivals;
  for (unsigned i = 0; i <= std::thread::hardware_concurrency(); ++i) {
    rivals.emplace_back([](const std::stop_token& stop) {
      while (!stop.stop_requested()) std::this_thread::yield();
    });
  }
  CHECK(Timer(cpu, false).blocking([] { std::this_thread::sleep_for(std::chrono::milliseconds(20)); }, 0).waited > 0);
}

TEST_CASE("backward launches carry their layer's name, recomputed or not") {
  Device cpu(DeviceKind::Cpu, DType::F32);
  for (const bool recompute : {false, true}) {
    std::map<std::string, std::set<std::string>> layers;
    for (const Launch& launch : step_launches(cpu, "docrestormer", recompute)) {
      CHECK_FALSE(launch.label.layer.empty());
      layers[launch.name + std::string(launch.label.backward ? " back" : "")].insert(launch.label.layer);
    }
    CHECK(layers["deform_bwd back"] == std::set<std::string>{"dcle"});
    CHECK(layers["adamw"] == std::set<std::string>{"optimiser"});
    CHECK(layers["attention"].contains("latent.0.attn"));
    CHECK(layers["attention_bwd back"] == layers["attention"]);
    CHECK(layers["attention back"].size() == (recompute ? 8 : 0));
    CHECK(layers["group_norm_bwd back"].contains("stroke.enc.1"));
  }
}

TEST_CASE("a profile sums each pass by layer and by kernel") {
  const auto launch = [](const char* name, const char* layer, bool backward) {
    return Launch{name, {10, 0}, Lane::Main, -1, {}, {layer, backward}};
  };
  const std::vector launches{launch("a", "first", false), launch("b", "first", false), launch("b", "first", true),
                             launch("a", "last", false)};
  std::map<std::string, Row> rows;
  for (const Row& row : profile_rows("s", launches, {{1, 2, 3, 4}, {1, 2, 3, 4}, {9, 9, 9, 9}}))
    rows.emplace(row.name, row);
  CHECK(rows.at("s/layer/first/forward").timing.median == 3);
  CHECK(rows.at("s/layer/first/backward").timing.max == 9);
  CHECK(rows.at("s/layer/last").extras.at("of_step") == Approx(0.4));
  CHECK(rows.at("s/kernel/b").timing.median == 5);
  CHECK(rows.at("s/kernel/b").work.bytes == 20);
  CHECK(rows.at("s/all").timing.median == 10);
}

TEST_CASE("results survive JSON, and other text is refused by name") {
  const std::string text = to_json(made_up_results());
  const Results read = results_from_json("\xEF\xBB\xBF" + text, "a.json");
  CHECK(to_json(read) == text);
  CHECK(read.rows.at(1).timing.upper_quartile == 11);
  const auto with = [&](const std::string& part, const char* other) {
    return std::string(text).replace(text.find(part), part.size(), other);
  };
  CHECK_THROWS_WITH(results_from_json(with("version\": 1", "version\": 2"), "a.json"), Contains("upgrade"));
  CHECK(results_from_json(with("waited", "x"), "a.json").rows.size() == 2);
  for (const std::string& bad :
       {text.substr(0, 300), std::string("[]"), with("median_ms", "x"), with("1000000000.0", "0")}) {
    CHECK_THROWS_WITH(results_from_json(bad, "a.json"), Contains("a.json: cut short"));
  }
}

TEST_CASE("a comparison calls nothing a change that the spread or a busy machine explains") {
  // The last word but one of the only row.
  const auto verdict = [](const Results& before, const Results& after) {
    const std::string text = compare(before, after);
    const size_t end = text.find("  row\n"), start = text.rfind(' ', end - 1) + 1;
    return text.substr(start, end - start);
  };
  const auto run = [](const char* device, std::vector<double> samples, double waited = 0, double peak = 100) {
    Results results{.device = device, .peaks = {1, 1, peak}, .rows = {{"row", {}, Timing::of(std::move(samples))}}};
    results.rows[0].timing.waited = waited;
    return results_from_json(to_json(results), "a.json");
  };
  CHECK(verdict(run("cuda", {8, 10, 12}), run("cuda", {7, 9, 11})) == "same");
  CHECK(verdict(run("cuda", {100}), run("cuda", {99})) == "same");
  CHECK(verdict(run("cuda", {8, 10, 12}), run("cuda", {12, 13, 14})) == "slower");
  CHECK(verdict(run("cuda", {107}), run("cuda", {100})) == "faster");
  CHECK(verdict(run("cpu", {107}), run("cpu", {100})) == "same");
  // The machine was busy for one row, or for a whole run; or it was another machine.
  CHECK(verdict(run("cpu", {130}, 0.2), run("cpu", {100})) == "unclear");
  CHECK(verdict(run("cpu", {100}), run("cpu", {130}, 0, 75)) == "unclear");
  CHECK(verdict(run("cpu", {130}), run("cpu", {100}, 0.2)) == "faster");
  CHECK(verdict(run("cpu", {200}, 0.2), run("cpu", {100})) == "faster");
  CHECK(verdict(run("cpu", {200}), run("cuda", {100}, 0, 9000)) == "faster");
  Results after = made_up_results();
  after.rows[0].timing = Timing::of({1});
  after.rows.push_back({"new", {}, Timing::of({1})});
  CHECK(compare(made_up_results(), after)
            .ends_with("1 faster, 0 slower, 1 the same, 0 unclear; the geometric mean speed-up is 2.00. Not in both: 0 "
                       "before, 1 "
                       "after.\n"));
  CHECK_THROWS_WITH(compare(after, {}), Contains("no row of the same name"));
}

TEST_CASE("shapes are read strictly") {
  CHECK(parse_shapes("8x256x128x32, 1x1x1x8") == std::vector<Shape>{{8, 256, 128, 32}, {1, 1, 1, 8}});
  for (const char* bad :
       {"8x8x8", "8x8x8x8x", "8xx8x8", "0x1x1x8", "-1x1x1x8", "1x1x1x8.5", "1x1x1x99999999999", ","}) {
    CHECK_THROWS_WITH(parse_shapes(bad), Contains("must be NxHxWxC"));
  }
}

}  // namespace inkmend::bench
