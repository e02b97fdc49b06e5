#include "experiments/process/private_folder.h"

#include <glib.h>

#include <cstring>

#include "kernels/core/error.h"

namespace inkmend {
namespace {

// The second try is for a child that was still writing.
constexpr const char* kRemoval = R"(for try in 1 2; do command -p rm -rf "$FOLDER" && break; command -p sleep 1; done)";

std::filesystem::path make_folder() {
  std::string name = std::filesystem::absolute(std::filesystem::path(g_get_tmp_dir()) / "inkmend-XXXXXX");
  if (!g_mkdtemp(name.data())) fail("cannot make {}: {}; set TMPDIR to a writable folder", name, std::strerror(errno));
  return name;
}

}  // namespace

PrivateFolder::PrivateFolder() : path_(make_folder()), keeper_(kRemoval, {{"FOLDER", path_.string()}}) {}

PrivateFolder::~PrivateFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace inkmend
