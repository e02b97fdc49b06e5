#include "experiments/report/file_set.h"

#include <fstream>
#include <sstream>

#include "data/files/atomic_file.h"
#include "experiments/files/hash.h"

namespace inkmend {
namespace {

constexpr const char* kListName = ".report-files";  // a line for each: its fingerprint and its path

std::string fingerprint_of_file(const std::filesystem::path& file) {
  std::ostringstream content;
  content << std::ifstream(file, std::ios::binary).rdbuf();
  return fingerprint(content.str());
}

}  // namespace

void replace_file_set(const std::filesystem::path& folder, const FileSet& files) {
  std::ifstream old_list(folder / kListName);
  std::string kept, listed;
  for (std::string print, name; old_list >> print >> name;) {
    const bool is_inside = !name.starts_with('/') && name.find("..") == std::string::npos;
    if (!is_inside || fingerprint_of_file(folder / name) != print) continue;
    if (files.contains(name)) {
      kept += print + " " + name + "\n";
    } else {
      std::filesystem::remove(folder / name);
    }
  }
  for (const auto& [name, content] : files) listed += fingerprint(content) + " " + name + "\n";
  // Killed in between, it leaves files of both sets, and the next call must know them all.
  write_file(folder / kListName, kept + listed);
  for (const auto& [name, content] : files) write_file(folder / name, content);
  write_file(folder / kListName, listed);
}

}  // namespace inkmend
