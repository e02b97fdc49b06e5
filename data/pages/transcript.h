// What a page says, in a text file of its own.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace inkmend {

// Comparing two texts takes time that grows with the product of their lengths.
inline constexpr uintmax_t kMaxTranscriptBytes = 256 << 10;

// As UTF-8 with \n.
std::string read_transcript(const std::filesystem::path& file);

// That of the page called `name`: FOLDER/NAME.txt, or FOLDER/NAME.gt.txt as OCR tools name it, however an accent is
// encoded. Two that differ are an error.
std::string read_transcript_of(const std::filesystem::path& folder, const std::string& name);
bool has_transcript(const std::filesystem::path& folder, const std::string& name);

}  // namespace inkmend
