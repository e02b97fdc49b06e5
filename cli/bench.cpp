#include <cstdio>

#include "bench/comparison.h"
#include "bench/cost_table.h"
#include "bench/pages.h"
#include "bench/results_json.h"
#include "bench/roofline.h"
#include "bench/scaling.h"
#include "bench/table.h"
#include "cli/device_choice.h"
#include "data/files/atomic_file.h"
#include "experiments/files/stored_file.h"
#include "experiments/process/environment.h"
#include "experiments/process/progress.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

void print_line(const std::string& line) {
  fmt::print("{}\n", line);
  std::fflush(stdout);
}

class Bench : public Command {
  Usage usage() override {
    return {
        "bench",
        "Check and time kernels, their ladders, training steps and whole pages",
        "inkmend bench kernel/group_norm --shape 8x256x256x32 --cold",
        {{"FILTER", &options_.filters, "Runs what has any of these in its name. Default: everything"},
         {"--cost", &cost_, "Takes configs and any KEY=VALUE in place of FILTER, and prints what each method costs"},
         {"--list", &list_, "Prints the names, with the kernels' bytes and FLOPs, and runs nothing"},
         {"--shape", &shapes_, "Of the kernels' input; several, with commas between", "NxHxWxC"},
         {"--batch", &options_.batch, "Of steps, and of kernels at the models' shapes", "N"},
         {"--patch", &options_.patch, "Of steps, and the tile of pages", "N"},
         {"--page", &page_, "The size of pages", "WxH"},
         {"--cold", &options_.cold, "Empties the caches before each run"},
         {"--profile", &options_.profile, "Also times each step by layer and by kernel, in NVTX ranges"},
         {"--ms", &milliseconds_, "For how long to sample each row. Default: 50, or 3000 for steps and pages", "N"},
         {"--json", &json_, "Prints the results as JSON"},
         {"--html", &html_, "Writes a roofline page", "FILE"},
         {"--compare", &compare_, "Sets the results beside these earlier ones", "FILE"},
         {"--load", &load_, "Takes the results from here, and runs nothing", "FILE"},
         device_.gpus_argument(),
         device_.timeout_argument(),
         device_.device_argument(),
         device_.precision_argument()}};
  }

  bench::Results load(const std::string& file) const {
    bench::Results results = bench::results_from_json(read_text_file(file, size_t{64} << 20), file);
    std::erase_if(results.rows, [&](const bench::Row& row) { return !options_.selects(row.name); });
    std::erase_if(results.failures, [&](const bench::Failure& failure) { return !options_.selects(failure.name); });
    if (results.rows.empty() && results.failures.empty()) fail("{}: has no row that FILTER names", file);
    return results;
  }

  bench::Benchmarks all_benchmarks(Device& device) const {
    bench::Benchmarks all = bench::engine_benchmarks(device, options_);
    bench::add_pages(all, device, options_, page_);
    return all;
  }

  void check_options() {
    options_.shapes = bench::parse_shapes(shapes_);
    if (milliseconds_ && *milliseconds_ < 0) fail("--ms is {}, but must be 0 or more", *milliseconds_);
    if (milliseconds_) options_.seconds = *milliseconds_ / 1000.0;
    if (json_ && !compare_.empty()) fail("--compare prints a table; save the --json first, and compare it with --load");
    if (list_ && !cost_ && (json_ || !(html_ + compare_ + load_).empty()))
      fail("--list goes with none of --json, --html, --compare and --load");
    // It is written last, and a mistake should not cost the run.
    if (std::filesystem::is_directory(html_)) fail("{}: is a folder; give --html a file's name", html_);
    for (const std::string& results : {load_, compare_}) {
      std::error_code missing;
      if (std::filesystem::equivalent(html_, results, missing))
        fail("{}: holds the results; give --html another name", html_);
    }
  }

  void print_costs() {
    if (options_.cold || options_.profile || device_.rank_options().gpus ||
        !(shapes_ + html_ + compare_ + load_).empty())
      fail("--cost goes with none of --shape, --cold, --profile, --gpus, --html, --compare and --load");
    std::vector<std::string> arguments = options_.filters;
    if (options_.batch) arguments.push_back(fmt::format("train.batch={}", *options_.batch));
    if (options_.patch) arguments.push_back(fmt::format("train.patch={}", *options_.patch));
    bench::CostOptions options;
    if (!page_.empty()) options.page = bench::parse_page(page_);
    options.seconds = options_.seconds.value_or(options.seconds);
    if (!list_) opened_ = device_.open();
    const bench::CostTable table = bench::measure_costs(arguments, opened_.get(), options);
    fmt::print("{}", json_ ? bench::to_json_text(table) : bench::to_plain_text(table));
    std::fflush(stdout);
    bench::require_no_failures(table);
  }

  void run() override {
    check_options();
    if (cost_) return print_costs();
    if (list_) return bench::list_benchmarks(all_benchmarks(*(opened_ = device_.open())), options_, print_line);
    const std::optional<bench::Results> earlier = compare_.empty() ? std::nullopt : std::optional(load(compare_));
    const bool table_is_result = !json_ && !earlier;
    bench::Results results;
    if (load_.empty() && (device_.rank_options().gpus || rank_count(device_.rank_options()) > 1)) {
      if (options_.cold || options_.profile) fail("--gpus goes with neither --cold nor --profile");
      const std::optional<bench::Results> leaders = bench::measure_scaling(device_.rank_options(), options_);
      if (!leaders) return;
      results = *leaders;
      if (table_is_result) print_line(bench::table_of(results));
    } else if (load_.empty()) {
      opened_ = device_.open();
      results = bench::run_benchmarks(*opened_, bench::select(all_benchmarks(*opened_), options_), options_,
                                      [&](const std::string& line) { table_is_result ? print_line(line) : say(line); });
    } else {
      results = load(load_);
      if (table_is_result) print_line(bench::table_of(results));
    }
    if (load_.empty()) results.environment.insert({{"inkmend", inkmend_version()}, {"machine", describe_machine()}});
    if (json_) fmt::print("{}", bench::to_json(results));
    if (!html_.empty()) write_file(html_, bench::roofline_html(results));
    if (earlier) fmt::print("{}", bench::compare(*earlier, results));
    bench::require_no_failures(results);
  }

  bench::Options options_;
  std::string shapes_, page_, html_, compare_, load_;
  std::optional<int> milliseconds_;
  bool cost_ = false, list_ = false, json_ = false;
  DeviceChoice device_;
  std::unique_ptr<Device> opened_;
};

}  // namespace

std::unique_ptr<Command> bench_command() { return std::make_unique<Bench>(); }

}  // namespace inkmend
