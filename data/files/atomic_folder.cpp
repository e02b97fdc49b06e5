#include "data/files/atomic_folder.h"

#include <fmt/core.h>

#include <stdexcept>

#include "data/files/aside.h"

namespace inkmend {

namespace fs = std::filesystem;

AtomicFolder::AtomicFolder(fs::path path)
    : path_(std::move(path)), aside_(aside_of(path_)), is_new_(!fs::exists(path_)) {
  if (fs::exists(aside_)) fs::remove_all(aside_);
}

AtomicFolder::~AtomicFolder() {
  std::error_code ignored;
  fs::remove_all(aside_, ignored);
}

void AtomicFolder::finish() const {
  std::error_code error;
  if (fs::exists(aside_)) fs::rename(aside_, path_, error);
  if (error) throw std::runtime_error(fmt::format("cannot write {}: {}", path_.string(), error.message()));
}

}  // namespace inkmend
