// What the readers of stored files share.
#pragma once
#include <cstdint>
#include <filesystem>
#include <string>

namespace inkmend {

// Of run.json, config.yaml, metrics.csv, the events, checkpoint.h5, results.json and report.html.
inline constexpr int kRunFormatVersion = 1;

void refuse_newer_format(const std::string& file, int64_t version);

std::string read_text_file(const std::filesystem::path& file, size_t max_bytes);

}  // namespace inkmend
