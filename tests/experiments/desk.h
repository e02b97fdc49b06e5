// A user's folder, with a model that changes nothing and so starts at once.
#pragma once
#include <map>

#include "data/files/atomic_file.h"
#include "data/pages/page_writer.h"
#include "nn/model_file.h"
#include "tests/experiments/support.h"
#include "tests/support/page_checks.h"

namespace inkmend {

struct Desk {
  Desk() {
    write_file_by_stream(model, [](std::ostream& stream) {
      write_model_file(stream, {{}, ModelDescription{default_spec("noisy"), 64, ""}});
    });
  }

  Arguments restoring(const fs::path& input, const Arguments& options = {}) const {
    return restoring_into(out, input) + options;
  }
  Arguments restoring_into(const fs::path& place, const fs::path& input) const {
    return {"restore", input, "--model", model, "--out", place};
  }

  // A page of noise, which is another for each seed.
  fs::path add_page(const fs::path& name, uint64_t seed = 1) const {
    write_png(folder / name, random_pixels({24, 16}, CV_8U, seed));
    return folder / name;
  }

  ScratchFolder folder;
  fs::path model = folder / "noisy.safetensors", out = folder / "año \\ out";
};

// The bytes of each file below `folder`, by its path from there.
inline std::map<std::string, std::string> files_below(const fs::path& folder) {
  std::map<std::string, std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files[entry.path().lexically_relative(folder)] = bytes_of(entry.path());
  }
  return files;
}

inline Arguments names_below(const fs::path& folder) {
  Arguments names;
  for (const auto& file : files_below(folder)) names.push_back(file.first);
  return names;
}

}  // namespace inkmend
