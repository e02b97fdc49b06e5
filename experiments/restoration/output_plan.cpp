#include "experiments/restoration/output_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "data/pages/page_reader.h"
#include "data/pages/page_writer.h"
#include "experiments/process/progress.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

class Planner {
 public:
  explicit Planner(const OutputRequest& request) : request_(request), plan_{{}, {}, request.also_read} {
    for (const fs::path source : request.sources) {
      try {
        fs::is_directory(source) ? add_folder(source) : add_file(source, request.out / "");
      } catch (const std::runtime_error& error) {
        plan_.failures.emplace_back(error.what());
      }
    }
  }

  const OutputPlan& plan() const { return plan_; }

  void refuse_conflicts(const Companion& kind) {
    for (const PlannedPage& page : plan_.pages) {
      const fs::path output = kind.path_of(page);
      if (output.empty()) continue;
      const auto [other, is_new] = writers_.emplace(output, &page);
      if (!is_new) {
        fail("{} and {} would both be written to {}; rename one, or send them to different folders",
             describe(*other->second), describe(page), output.string());
      }
      plan_.inputs.require_spared(output);
      std::error_code unwritable;  // which then fails that page alone
      const fs::path existing = fs::weakly_canonical(fs::absolute(output), unwritable);
      if (fs::is_regular_file(existing, unwritable) && !kind.is_earlier_result(existing)) {
        refuse_to_replace(output, request_.written_by);
      }
    }
  }

 private:
  void add_folder(const fs::path& folder) {
    const bool holds_out = lies_in(request_.out, folder) && !lies_in(folder, request_.out);
    for (const fs::path& file : list_page_files(folder)) {
      if (holds_out && lies_in(file.parent_path(), request_.out) && was_written_by(file, request_.written_by)) continue;
      add_file(file, (request_.out / file.lexically_relative(folder)).parent_path());
    }
  }

  void add_file(const fs::path& file, const fs::path& folder) {
    InputFiles& namesakes = by_stem_[folder / file.stem()];
    if (namesakes.contains(file)) return;  // named twice
    namesakes.add(file);
    plan_.inputs.add(file);
    try {
      const int count = PageFile(file).page_count();
      for (int index = 0; index < count; ++index) {
        plan_.pages.push_back({file, index, folder / (page_name(file.stem().string(), index) + ".png")});
      }
    } catch (const std::runtime_error& error) {
      plan_.failures.emplace_back(error.what());
    }
  }

  const OutputRequest& request_;
  OutputPlan plan_;
  std::map<fs::path, InputFiles> by_stem_;
  std::map<fs::path, const PlannedPage*> writers_;
};

}  // namespace

OutputPlan plan_outputs(const OutputRequest& request) {
  if (fs::exists(request.out) && !fs::is_directory(request.out)) {
    fail("{}: is a file; --out takes a folder", request.out.string());
  }
  Planner planner(request);
  planner.refuse_conflicts({[](const PlannedPage& page) { return page.output; },
                            [&](const fs::path& file) { return was_written_by(file, request.written_by); }});
  for (const Companion& companion : request.companions) planner.refuse_conflicts(companion);
  return planner.plan();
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
