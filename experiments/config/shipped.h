// The configs that come with inkmend, which go by their names in the source tree wherever it is installed.
#pragma once
#include <filesystem>

namespace inkmend {

// Empty if they are neither installed with the program nor beside it.
std::filesystem::path shipped_configs();

// `name`, seen from `folder`. If nothing is there, a name such as configs/form.yaml means the shipped file.
std::filesystem::path find_config(const std::filesystem::path& name, const std::filesystem::path& folder = {});

}  // namespace inkmend
