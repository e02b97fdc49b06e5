// values.json and values.csv, laid out as docs/doubt.md says.
#pragma once
#include <span>

#include "experiments/doubt/values.h"

namespace inkmend {

std::string to_json_text(const PageValues& page);
PageValues parse_page_values(const std::string& json);

std::vector<PageValues> read_values(const std::filesystem::path& file);

// Those of the folder's values.json, if there is one. Throws if that or values.csv is not as write_values left it.
std::vector<PageValues> earlier_values(const std::filesystem::path& folder);

// Keeps the earlier values of other pages, and returns the files.
std::vector<std::filesystem::path> write_values(const std::filesystem::path& folder, std::span<const PageValues> pages);

inline constexpr const char* kConfidenceFormat = "inkmend-confidence";

// From what `eval VALUES TRUTH --json` prints.
Signals read_weights(const std::filesystem::path& file);

}  // namespace inkmend
