// The pages that a config's data section describes.
#pragma once
#include "data/pairs.h"
#include "experiments/config/config.h"

namespace inkmend {

inline constexpr const char* kDatasetName = "dataset.h5";

// Degraded pages have the channels that the model takes, and clean ones those that it gives.
// A set of manuscripts or forms is kept in data.file, or else in `folder`, and is made only if it is not there yet.
// With test.split=val, the validation pages stand in for the test pages.
// The set is refused first if memory would not hold this many `copies` of it.
PairSet load_dataset(const Config& config, const std::filesystem::path& folder = {}, int copies = 1);

// Only the pages that runs are scored on. A set of manuscripts or forms must be in data.file already.
std::vector<PagePair> load_test_pages(const Config& config);

// Throws for what load_dataset would refuse, as far as that shows without making or decoding a page.
// Returns how many pages runs are scored on.
int check_dataset(const Config& config);

}  // namespace inkmend
