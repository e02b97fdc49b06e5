#include "experiments/restoration/output_plan.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "data/pages/page_folder.h"
#include "data/pages/page_reader.h"
#include "data/pages/page_writer.h"
#include "experiments/process/progress.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

// Equal for all the names of one file.
using FileIdentity = std::pair<dev_t, ino_t>;

std::optional<FileIdentity> identity_of(const fs::path& file) {
  // "new/../scans" leads nowhere yet, but does once the output's folders have been made.
  std::error_code ignored;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(file, ignored), ignored);
  struct stat status {};
  if (stat(resolved.c_str(), &status) != 0) return {};
  return FileIdentity{status.st_dev, status.st_ino};
}

class Planner {
 public:
  OutputPlan plan;

  void add_input(const fs::path& input, const fs::path& out) {
    try {
      if (!fs::is_directory(input)) return add_file(input, out);
      for (const fs::path& file : list_page_files(input)) {
        add_file(file, (out / file.lexically_relative(input)).parent_path());
      }
    } catch (const std::runtime_error& error) {
      plan.failures.emplace_back(error.what());
    }
  }

  void refuse_conflicts(std::span<const Companion> kinds, const char* written_by) const {
    std::map<fs::path, const PlannedPage*> writers;
    for (const Companion& kind : kinds) {
      for (const PlannedPage& page : plan.pages) {
        const fs::path output = kind.path_of(page);
        if (output.empty()) continue;
        const auto [other, is_new] = writers.emplace(output, &page);
        if (!is_new) {
          fail("{} and {} would both be written to {}; rename one, or send them to different folders",
               describe(*other->second), describe(page), output.string());
        }
        const std::optional<FileIdentity> replaced = identity_of(output);
        if (replaced && inputs_.contains(*replaced)) {
          fail("{} is an input, and would be replaced by an output; give --out a folder outside the inputs",
               output.string());
        }
        if (fs::is_regular_file(output) && !kind.is_earlier_result(output)) refuse_to_replace(output, written_by);
      }
    }
  }

 private:
  void add_file(const fs::path& file, const fs::path& folder) {
    if (const std::optional<FileIdentity> identity = identity_of(file)) {
      inputs_.insert(*identity);
      if (!added_.emplace(*identity, folder / file.stem()).second) return;  // named twice
    }
    try {
      const int count = PageFile(file).page_count();
      for (int index = 0; index < count; ++index) {
        plan.pages.push_back({file, index, folder / (page_name(file.stem().string(), index) + ".png")});
      }
    } catch (const std::runtime_error& error) {
      plan.failures.emplace_back(error.what());
    }
  }

  std::set<FileIdentity> inputs_;
  std::set<std::pair<FileIdentity, fs::path>> added_;
};

}  // namespace

OutputPlan plan_outputs(std::span<const fs::path> inputs, const fs::path& out, const char* written_by,
                        std::vector<Companion> companions) {
  if (fs::exists(out) && !fs::is_directory(out)) fail("{}: is a file; --out takes a folder", out.string());
  Planner planner;
  for (const fs::path& input : inputs) planner.add_input(input, out / "");
  companions.insert(companions.begin(), {[](const PlannedPage& page) { return page.output; },
                                         [&](const fs::path& file) { return was_written_by(file, written_by); }});
  planner.refuse_conflicts(companions, written_by);
  return planner.plan;
}

void refuse_to_replace(const fs::path& file, const char* written_by) {
  fail("{} would be replaced, but is not an earlier result of {}; move it, or give --out another folder", file.string(),
       written_by);
}

std::string describe(const PlannedPage& page) {
  return page.index == 0 ? page.input.string() : fmt::format("page {} of {}", page.index + 1, page.input.string());
}

void fail_if_any_failed(const OutputPlan& plan, std::span<const std::string> outcomes, std::string_view verb) {
  std::vector<std::string> failures = plan.failures;
  std::copy_if(outcomes.begin(), outcomes.end(), std::back_inserter(failures), [](auto& why) { return !why.empty(); });
  if (failures.empty()) return;
  fail("{} {}, but {} failed:\n  {}", verb, counted(std::count(outcomes.begin(), outcomes.end(), ""), "page"),
       failures.size(), fmt::join(failures, "\n  "));
}

}  // namespace inkmend
