#include "experiments/files/input_files.h"

#include <sys/stat.h>

#include <optional>

#include "kernels/core/error.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

std::optional<std::pair<dev_t, ino_t>> identity_of(const fs::path& file) {
  // "new/../scans" leads nowhere yet, but does once the output's folders have been made.
  std::error_code ignored;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(file, ignored), ignored);
  struct stat status {};
  if (file.empty() || stat(resolved.c_str(), &status) != 0) return {};
  return std::pair(status.st_dev, status.st_ino);
}

}  // namespace

InputFiles::InputFiles(std::initializer_list<fs::path> files) {
  for (const fs::path& file : files) add(file);
}

void InputFiles::add(const fs::path& file) {
  if (const auto identity = identity_of(file)) identities_.insert(*identity);
}

bool InputFiles::contains(const fs::path& file) const {
  const auto identity = identity_of(file);
  return identity && identities_.contains(*identity);
}

void InputFiles::require_spared(const fs::path& output, const char* remedy) const {
  if (contains(output)) fail("{} is an input, and would be replaced by an output; {}", output.string(), remedy);
}

}  // namespace inkmend
