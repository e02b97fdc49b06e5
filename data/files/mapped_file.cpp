#include "data/files/mapped_file.h"

#include <glib.h>
#include <sys/mman.h>

#include <stdexcept>
#include <system_error>

namespace inkmend {

MappedFile::MappedFile(const std::filesystem::path& path) {
  std::error_code reason;
  const auto status = std::filesystem::status(path, reason);
  if (reason) throw std::runtime_error(reason.message() + "; check the path");
  if (!std::filesystem::is_regular_file(status)) throw std::runtime_error("it is not a plain file; name a file");

  g_autoptr(GError) error = nullptr;
  GMappedFile* file = g_mapped_file_new(path.c_str(), false, &error);
  if (!file) throw std::runtime_error(error->message);
  mapping_ = std::shared_ptr<GMappedFile>(file, g_mapped_file_unref);
  bytes_ = {g_mapped_file_get_contents(file), g_mapped_file_get_length(file)};
}

// The mapping is private, and of a file opened for reading. Were all of it writable, all would count as memory in use.
void MappedFile::overlay_start(std::string_view start) const {
  char* contents = g_mapped_file_get_contents(static_cast<GMappedFile*>(mapping_.get()));
  if (mprotect(contents, start.size(), PROT_READ | PROT_WRITE) != 0) {
    throw std::system_error(errno, std::generic_category());
  }
  start.copy(contents, bytes_.size());
}

}  // namespace inkmend
