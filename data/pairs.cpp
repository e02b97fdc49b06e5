#include "data/pairs.h"

#include <fmt/core.h>
#include <strings.h>

#include <stdexcept>

#include "data/pages/open_page_files.h"
#include "data/pages/transcript.h"
#include "data/parallel.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

// The split's folder `text`, or else the first side with a transcript beside a page; empty if there are none.
fs::path transcript_folder(const fs::path& split, const std::vector<PairLocation>& locations) {
  if (fs::is_directory(split / "text")) return split / "text";
  for (const char* side : {"clean", "degraded"}) {
    for (const PairLocation& pair : locations) {
      if (has_transcript(split / side, pair.name)) return split / side;
    }
  }
  return {};
}

std::vector<PagePair> read_split(const fs::path& split, const std::vector<PairLocation>& locations, Colour colour) {
  const fs::path texts = transcript_folder(split, locations);
  std::vector<PagePair> pairs(locations.size());
  OpenPageFiles files;
  for_each_in_parallel(static_cast<int>(pairs.size()), [&](int i) {
    pairs[i] = read_pair(files, locations[i], colour);
    if (!texts.empty()) pairs[i].text = read_transcript_of(texts, pairs[i].name);
  });
  return pairs;
}

// Since val is optional, its pages would be passed over in silence under a name such as "Validation".
void refuse_misnamed_validation(const fs::path& root) {
  std::error_code unreadable;
  for (const fs::path& folder : fs::directory_iterator(root, unreadable)) {
    if (strncasecmp(folder.filename().c_str(), "val", 3) != 0 || !fs::is_directory(folder / "degraded", unreadable))
      continue;
    throw std::runtime_error(
        fmt::format("{} seems to hold the validation pages; rename it to val, or move it away to train without them",
                    folder.string()));
  }
}

}  // namespace

PagePair read_pair(OpenPageFiles& files, const PairLocation& where, Colour colour) {
  const Page degraded = files.read(where.degraded.file, where.degraded.index, colour);
  const Page clean = files.read(where.clean.file, where.clean.index, colour);
  if (degraded.pixels.size() != clean.pixels.size()) {
    throw std::runtime_error(fmt::format("page {} is {}x{} in {} but {}x{} in {}; align and crop the two to one size",
                                         where.name, degraded.pixels.cols, degraded.pixels.rows,
                                         where.degraded.file.string(), clean.pixels.cols, clean.pixels.rows,
                                         where.clean.file.string()));
  }
  const Colour shared = colour_for_channels(std::max(degraded.pixels.channels(), clean.pixels.channels()));
  return {.name = where.name,
          .degraded = convert_colour(degraded.pixels, shared),
          .clean = convert_colour(clean.pixels, shared),
          .dpi = clean.dpi > 0 ? clean.dpi : degraded.dpi};
}

std::vector<double> count_pixels(const std::vector<PairLocation>& pairs) {
  std::vector<double> pixels(pairs.size());
  OpenPageFiles files;
  for_each_in_parallel(static_cast<int>(pairs.size()),
                       [&](int i) { pixels[i] = files.count_pixels(pairs[i].degraded.file, pairs[i].degraded.index); });
  return pixels;
}

std::vector<PairLocation> match_split(const fs::path& root, Split split) {
  const fs::path folder = root / split_name(split);
  if (split == Split::kVal && !fs::exists(folder)) {
    refuse_misnamed_validation(root);
    return {};
  }
  for (const char* side : {"degraded", "clean"}) {
    if (fs::is_directory(folder / side)) continue;
    throw std::runtime_error(
        fmt::format("{} is not a folder; data.root must hold train, test and optionally val, each with the folders "
                    "degraded and clean",
                    (folder / side).string()));
  }
  return match_pairs(folder / "degraded", folder / "clean");
}

PairSet load_pair_set(const fs::path& root, Colour colour, std::optional<Split> only) {
  const auto match = [&](Split split) {
    return split == only.value_or(split) ? match_split(root, split) : std::vector<PairLocation>{};
  };
  // All names are checked before the first page is decoded.
  const auto train = match(Split::kTrain), val = match(Split::kVal), test = match(Split::kTest);
  return {read_split(root / "train", train, colour), read_split(root / "val", val, colour),
          read_split(root / "test", test, colour)};
}

}  // namespace inkmend
