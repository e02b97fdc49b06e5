#include "experiments/study/study_folder.h"

#include "experiments/file_lock.h"
#include "experiments/json_file.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

constexpr const char *kIndexName = "study.json", *kFormat = "inkmend-study";

}  // namespace

void require_study_folder(const fs::path& folder) {
  if (!fs::exists(folder)) return;
  if (!fs::is_directory(folder)) fail("{} is a file; give --out a new or empty folder", folder.string());
  if (fs::exists(folder / kIndexName)) {
    return read_json_file(folder / kIndexName, kFormat, "give --out another folder", [](const Json&) {});
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with('.') || fs::exists(folder / kIndexName)) continue;
    fail("{} holds {} but is not an inkmend study; give --out a new or empty folder", folder.string(), name);
  }
}

void write_study_index(const StudyPlan& plan, const fs::path& folder) {
  const fs::path here = fs::weakly_canonical(fs::absolute(folder));
  Json runs = Json::array();
  for (size_t variant = 0; variant < plan.run_of.size(); ++variant) {
    for (size_t seed = 0; seed < plan.study.seeds.size(); ++seed) {
      runs.push_back({{"variant", plan.study.variants[variant].name},
                      {"seed", plan.study.seeds[seed]},
                      {"folder", plan.runs[plan.run_of[variant][seed]].folder.lexically_relative(here).string()}});
    }
  }
  FileLock lock(folder / ".index.lock");
  lock.lock();
  write_json_file(folder / kIndexName, kFormat,
                  {{"title", plan.study.title}, {"small", plan.study.small}, {"runs", runs}});
}

}  // namespace inkmend
