// The model file: safetensors, with what is needed to rebuild the model in its metadata.
#pragma once
#include <filesystem>
#include <optional>
#include <ostream>

#include "nn/model_spec.h"
#include "nn/named_tensors.h"

namespace inkmend {

// Safetensors allows a header of 100 MB.
inline constexpr size_t kMaxFormBytes = 90'000'000;

struct ModelDescription {
  ModelSpec spec;
  int patch = 0;       // the side of the training patches
  std::string config;  // the resolved config of the run, as YAML, for the record
  std::string form{};  // the blank that it was trained on, packed; empty if its pages were no forms
};

struct ModelFile {
  NamedTensors weights;
  std::optional<ModelDescription> description;  // absent from weights made elsewhere
};

// Reads float64, float32, float16 and bfloat16 tensors. A cut, foreign or newer file is refused by name.
ModelFile read_model_file(const std::filesystem::path& path);

void write_model_file(std::ostream& out, const ModelFile& file);

}  // namespace inkmend
