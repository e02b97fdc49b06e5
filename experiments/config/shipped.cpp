#include "experiments/config/shipped.h"

#include <set>

#include "experiments/process/progress.h"

namespace inkmend {

namespace fs = std::filesystem;

fs::path shipped_configs() {
  const fs::path programs = fs::read_symlink("/proc/self/exe").parent_path();
  for (const fs::path& data : {programs / INKMEND_DATA_FROM_PROGRAMS, programs}) {
    std::error_code unreadable;
    if (fs::is_directory(data / "configs", unreadable)) return fs::canonical(data / "configs");
  }
  return {};
}

fs::path find_config(const fs::path& name, const fs::path& folder) {
  fs::path own = folder / name;
  if (!name.string().starts_with("configs/") || fs::exists(fs::symlink_status(own))) return own;
  const fs::path configs = shipped_configs();
  fs::path shipped = configs / name.lexically_relative("configs");
  if (configs.empty() || !fs::exists(shipped)) return own;
  // The user may have meant a file of their own, in another folder.
  static std::set<fs::path> announced;
  if (announced.insert(shipped).second) say("Using the shipped " + shipped.string());
  return shipped;
}

}  // namespace inkmend
