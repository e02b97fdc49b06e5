#include "data/pages/transcript.h"

#include <fmt/core.h>

#include <set>
#include <stdexcept>
#include <vector>

#include "data/text/saved_text.h"
#include "data/text/unicode.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> find_transcripts(const fs::path& folder, const std::string& name) {
  std::vector<fs::path> found;
  for (const std::string& spelling : std::set{name, to_nfc(name), to_nfd(name)}) {
    for (const char* extension : {".txt", ".TXT", ".gt.txt", ".GT.TXT"}) {
      const fs::path file = folder / (spelling + extension);
      std::error_code too_long;
      if (fs::exists(fs::symlink_status(file, too_long))) found.push_back(file);
    }
  }
  return found;
}

}  // namespace

std::string read_transcript(const fs::path& file) {
  std::error_code unreadable;
  if (fs::file_size(file, unreadable) <= kMaxTranscriptBytes || unreadable) return read_saved_text(file);
  throw std::runtime_error(
      fmt::format("cannot read {}: it is over the limit of {} KiB for the text of one page; is it the right file?",
                  file.string(), kMaxTranscriptBytes >> 10));
}

std::string read_transcript_of(const fs::path& folder, const std::string& name) {
  const std::vector<fs::path> files = find_transcripts(folder, name);
  if (files.empty()) {
    throw std::runtime_error(fmt::format("page {} has no transcript; add {}.txt", name, (folder / name).string()));
  }
  std::string text = read_transcript(files[0]);
  // Beside NAME.gt.txt, NAME.txt is often what an OCR program read.
  for (size_t i = 1; i < files.size(); ++i) {
    if (read_transcript(files[i]) == text) continue;
    throw std::runtime_error(fmt::format("page {} has two transcripts that differ, {} and {}; keep the true one", name,
                                         files[0].string(), files[i].string()));
  }
  return text;
}

bool has_transcript(const fs::path& folder, const std::string& name) { return !find_transcripts(folder, name).empty(); }

}  // namespace inkmend
