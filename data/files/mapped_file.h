#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

namespace inkmend {

// The bytes of a file. Only those that are looked at are read from disk. Errors give the reason alone.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);

  std::string_view bytes() const { return bytes_; }

  // Changes the first bytes in memory, for this object and its copies. The file stays as it is.
  void overlay_start(std::string_view start) const;

 private:
  std::shared_ptr<void> mapping_;
  std::string_view bytes_;
};

}  // namespace inkmend
