#include "experiments/study/study_folder.h"

#include <set>

#include "experiments/files/file_lock.h"
#include "experiments/files/json_file.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

constexpr const char *kIndexName = "study.json", *kFormat = "inkmend-study";
constexpr const char* kRemedy = "give --out another folder, and --store this one to keep its runs";

std::string place_of(const PlannedRun& run, const fs::path& folder) {
  return run.folder.lexically_relative(fs::weakly_canonical(fs::absolute(folder)));
}

}  // namespace

void require_study_folder(const fs::path& folder) {
  if (!fs::exists(folder)) return;
  if (!fs::is_directory(folder)) fail("{} is a file; give --out a new or empty folder", folder.string());
  if (fs::exists(folder / kIndexName)) {
    return decode_json_file(folder / kIndexName, kFormat, kRemedy, [](const Json&) {});
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with('.') || fs::exists(folder / kIndexName)) continue;
    fail("{} holds {} but is not an inkmend study; give --out a new or empty folder", folder.string(), name);
  }
}

void require_same_study(const StudyPlan& plan, const fs::path& folder) {
  if (!fs::exists(folder / kIndexName)) return;
  std::set<std::string> listed;
  decode_json_file(folder / kIndexName, kFormat, kRemedy, [&](const Json& index) {
    for (const Json& run : index.at("runs")) listed.insert(run.at("folder").get<std::string>());
  });
  for (const PlannedRun& run : plan.runs) {
    if (listed.contains(place_of(run, folder)) || plan.state_of(run) != RunState::kMissing) return;
  }
  fail("{} was run with other options or files; give the same --small, --store and overrides", folder.string());
}

void write_study_index(const StudyPlan& plan, const fs::path& folder) {
  Json runs = Json::array();
  for (size_t variant = 0; variant < plan.run_of.size(); ++variant) {
    for (size_t seed = 0; seed < plan.study.seeds.size(); ++seed) {
      runs.push_back({{"variant", plan.study.variants[variant].name},
                      {"seed", plan.study.seeds[seed]},
                      {"folder", place_of(plan.runs[plan.run_of[variant][seed]], folder)}});
    }
  }
  FileLock lock(folder / ".index.lock");
  lock.lock();
  write_json_file(folder / kIndexName, kFormat,
                  {{"title", plan.study.title}, {"small", plan.study.small}, {"runs", runs}});
}

}  // namespace inkmend
