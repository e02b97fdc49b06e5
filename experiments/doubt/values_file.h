// values.json and values.csv, laid out as docs/reference/doubt.md says.
#pragma once
#include <set>
#include <span>

#include "experiments/doubt/values.h"

namespace inkmend {

std::string to_json_text(const PageValues& page);
PageValues parse_page_values(const std::string& json);

std::vector<PageValues> read_values(const std::filesystem::path& file);

// Those of the folder's values.json, if there is one. Throws if that or values.csv is not as write_values left it.
std::vector<PageValues> earlier_values(const std::filesystem::path& folder);

// Keeps the earlier values of other pages, unless their names are `outdated`. Returns how many pages those are.
size_t write_values(const std::filesystem::path& folder, std::span<const PageValues> pages,
                    const std::set<std::string>& outdated = {});

inline constexpr const char *kValuesJson = "values.json", *kValuesCsv = "values.csv";
inline constexpr const char* kConfidenceFormat = "inkmend-confidence";

// From what `eval VALUES TRUTH --json` prints.
Signals read_weights(const std::filesystem::path& file);

}  // namespace inkmend
