#include "experiments/restoration/form_choice.h"

#include "kernels/core/error.h"

namespace inkmend {

namespace fs = std::filesystem;

fs::path model_file_at(const fs::path& path) {
  if (!fs::is_directory(path)) return path;
  if (fs::exists(path / kModelName)) return path / kModelName;
  fail("{} holds no {}; name a finished run, or run its train command again", path.string(), kModelName);
}

Form form_of(const ModelDescription& model, const fs::path& file) {
  if (model.form.empty()) fail("{}: carries no blank form; give --form a PDF or an image of it", file.string());
  try {
    return unpack_form(model.form);
  } catch (const std::runtime_error& error) {
    fail("{}: {}", file.string(), error.what());
  }
}

Form open_form(const FormSource& source) {
  const fs::path file = model_file_at(source.blank);
  if (file.extension() != ".safetensors") return load_form(source);
  if (!source.fields.empty()) fail("{}: carries its own fields; leave out --fields", file.string());
  return form_of(read_model_file(file).description.value_or(ModelDescription{}), file);
}

}  // namespace inkmend
