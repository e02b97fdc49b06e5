// The files of made-up sets: each is made once from a config, and refused if it was made from another.
#pragma once
#include "data/forms/synthesis/form_maker.h"
#include "data/set_file.h"
#include "experiments/config/config.h"
#include "nn/model.h"

namespace inkmend {

// With the seed and the channels, which come from elsewhere in the config.
template <class Recipe>
Recipe completed(Recipe recipe, const Config& config) {
  recipe.seed = config.data.seed;
  recipe.channels = signature_of(config.model).input_channels;
  return recipe;
}

FormMaker form_maker_for(const Config& config);

void ensure_manuscript_file(const std::filesystem::path& file, const Config& config);
// Also says how many documents aligned.
void ensure_form_file(const std::filesystem::path& file, const FormMaker& maker);

// As a progress bar.
PageProgress shown_as(const char* unit);

}  // namespace inkmend
