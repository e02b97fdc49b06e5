#include "experiments/file_scores.h"

#include <utility>

#include "data/forms/synthesis/form_file.h"
#include "data/parallel.h"
#include "data/transcript.h"
#include "eval/ink.h"
#include "experiments/progress.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

// A grey model is trained and scored against grey clean pages, however those are stored.
PagePair read_in_colour_of_restored(const PairLocation& where) {
  const PagePair pair = read_pair(where, Colour::kAsStored);
  const bool widened = convert_colour(pair.degraded, Colour::kAsStored).channels() < pair.degraded.channels();
  return widened ? read_pair(where, Colour::kGrey) : pair;
}

ScoreSheet score_each(size_t count, const Scorer& scorer, bool otsu, const std::function<PagePair(int)>& read) {
  ScoreSheet sheet(count);
  Progress progress("pages", std::ssize(sheet));
  for_each_in_parallel(static_cast<int>(count), [&](int i) {
    PagePair pair = read(i);
    if (otsu) pair.degraded = binarise_by_otsu(pair.degraded);
    const cv::Mat restored = std::exchange(pair.degraded, cv::Mat());
    sheet[i] = scorer.score(restored, pair, scorer.baseline(pair));
    progress.advance();
  });
  return sheet;
}

}  // namespace

std::vector<std::string> read_transcripts(const fs::path& source, const std::vector<std::string>& names,
                                          const OcrSettings& ocr) {
  const bool is_folder = fs::is_directory(source);
  if (!is_folder && names.size() > 1) {
    fail("{}: is not a folder, and {} pages need a folder with NAME.txt for each", source.string(), names.size());
  }
  std::vector<std::string> texts;
  std::string joined;
  for (const std::string& name : names) {
    joined += texts.emplace_back(is_folder ? read_transcript_of(source, name) : read_transcript(source));
  }
  require_fitting_language(ocr, joined);
  return texts;
}

ScoreSheet score_files(const fs::path& restored, const fs::path& clean, const fs::path& transcripts, InkRule rule,
                       const OcrSettings& ocr, bool otsu) {
  const std::vector<PairLocation> pairs = match_pairs(restored, clean);
  std::vector<std::string> names, texts;
  for (const PairLocation& pair : pairs) names.push_back(pair.name);
  if (!transcripts.empty()) texts = read_transcripts(transcripts, names, ocr);
  const Scorer scorer(rule, transcripts.empty() ? std::nullopt : std::optional(ocr));
  return score_each(pairs.size(), scorer, otsu, [&](int i) {
    PagePair pair = otsu ? read_pair(pairs[i], Colour::kGrey) : read_in_colour_of_restored(pairs[i]);
    if (!texts.empty()) pair.text = texts[i];
    return pair;
  });
}

ScoreSheet score_forms(const fs::path& restored, const fs::path& set, InkRule rule,
                       const std::function<OcrSettings(double dpi)>& ocr, bool otsu) {
  std::map<std::string, PageLocation> files;
  for (const NamedPage& page : list_pages(restored)) files[page.name] = page.where;
  std::vector<PagePair> pairs = load_form_file(set, Split::kTest).test;
  if (!fs::is_directory(restored))
    std::erase_if(pairs, [&](const PagePair& pair) { return !files.contains(pair.name); });
  if (pairs.empty()) fail("{}: is not named as a test document of {}", restored.string(), set.string());
  for (const PagePair& pair : pairs) {
    if (!files.contains(pair.name))
      fail("{}: lacks the test document {}; restore that too", restored.string(), pair.name);
  }
  const Scorer scorer(rule, ocr(pairs.front().dpi));
  return score_each(pairs.size(), scorer, otsu, [&](int i) {
    const PageLocation& where = files.at(pairs[i].name);
    PagePair pair = pairs[i];
    pair.degraded = PageFile(where.file).read(where.index, Colour::kGrey).pixels;
    if (pair.degraded.size() != pair.clean.size())
      fail("{}: has not the size of the blank; align it first", where.file.string());
    return pair;
  });
}

}  // namespace inkmend
