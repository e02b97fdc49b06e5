// What --form and --model name.
#pragma once
#include "data/forms/form.h"
#include "nn/model_file.h"

namespace inkmend {

inline constexpr const char* kModelName = "model.safetensors";

// The file itself, or the model file in a run's folder.
std::filesystem::path model_file_at(const std::filesystem::path& path);

// The blank that a model was trained on. `file` is for messages.
Form form_of(const ModelDescription& model, const std::filesystem::path& file);

// As load_form, but the blank may also be a model file or a run's folder, whose form is taken as it is.
Form open_form(const FormSource& source);

}  // namespace inkmend
