#pragma once
#include <sys/types.h>

#include <filesystem>
#include <initializer_list>
#include <set>

namespace inkmend {

// The files that a command reads, known under any of their names, so that it replaces none of them.
class InputFiles {
 public:
  InputFiles() = default;
  InputFiles(std::initializer_list<std::filesystem::path> files);

  // A path that is empty or leads nowhere adds nothing.
  void add(const std::filesystem::path& file);
  bool contains(const std::filesystem::path& file) const;

  // Throws if `output` is one of them.
  void require_spared(const std::filesystem::path& output,
                      const char* remedy = "give --out a folder outside the inputs") const;

 private:
  std::set<std::pair<dev_t, ino_t>> identities_;
};

}  // namespace inkmend
