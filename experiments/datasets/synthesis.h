// What `synth` writes.
#pragma once
#include "experiments/config/config.h"

namespace inkmend {

// Makes FOLDER/dataset.h5 unless it is there, and with `images` also folders of pairs. Returns the file.
// Forms also get their records and the pictures of their masks.
std::filesystem::path synthesise_dataset(const Config& config, const std::filesystem::path& folder, bool images);

// Makes the form of a JSON record again, and returns its scan. Only data.form and data.fields may be overridden.
std::filesystem::path remake_document(const std::filesystem::path& record_file, std::span<const std::string> overrides,
                                      const std::filesystem::path& folder);

}  // namespace inkmend
