#pragma once
#include <cstdlib>

#include "nn/model_file.h"

namespace inkmend {

inline NamedTensors read_golden(const std::string& name) {
  const char* moved = std::getenv("INKMEND_GOLDEN");
  const std::filesystem::path folder = moved ? moved : INKMEND_GOLDEN_FOLDER;
  return read_model_file(folder / (name + ".safetensors")).weights;
}

}  // namespace inkmend
