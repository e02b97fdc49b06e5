#include "experiments/scoring/file_scores.h"

#include <utility>

#include "data/forms/synthesis/form_file.h"
#include "data/pages/open_page_files.h"
#include "data/pages/transcript.h"
#include "data/parallel.h"
#include "eval/ink.h"
#include "experiments/process/page_memory.h"
#include "experiments/process/progress.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

// A grey model is trained and scored against grey clean pages, however those are stored.
PagePair read_in_colour_of_restored(OpenPageFiles& open, const PairLocation& where) {
  const PagePair pair = read_pair(open, where, Colour::kAsStored);
  const bool widened = convert_colour(pair.degraded, Colour::kAsStored).channels() < pair.degraded.channels();
  return widened ? read_pair(open, where, Colour::kGrey) : pair;
}

struct RestoredPair {
  cv::Mat restored;
  PagePair pair;  // whose degraded page may be empty
};

ScoreSheet score_each(size_t count, const FileScoring& scoring, const std::optional<OcrSettings>& ocr,
                      const std::function<RestoredPair(int)>& read) {
  const Scorer scorer(scoring.rule, ocr);
  const auto prepared = [&](int i) {
    RestoredPair page = read(i);
    if (scoring.otsu) page.restored = binarise_by_otsu(page.restored);
    return page;
  };
  ScoreSheet sheet(count);
  std::optional<Progress> progress(std::in_place, "pages", std::ssize(sheet));
  for_each_in_parallel(static_cast<int>(count), [&](int i) {
    const RestoredPair page = prepared(i);
    sheet[i] = scorer.score(page.restored, page.pair, scorer.baseline(page.pair));
    progress->advance();
  });
  progress.reset();
  scoring.added.add_to(sheet, [&](int i) {
    const RestoredPair page = prepared(i);
    return submission_of(page.restored, page.pair);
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

ScoreSheet score_files(const FilesToScore& files, const FileScoring& scoring, const OcrSettings& ocr) {
  const std::vector<PairLocation> pairs = match_pairs(files.restored, files.clean);
  fit_threads_to_pages(count_pixels(pairs), PageTask::kReading);
  std::map<std::string, PairLocation> before;
  if (!files.degraded.empty()) {
    for (const PairLocation& pair : match_pairs(files.degraded, files.clean)) before[pair.name] = pair;
  }
  std::vector<std::string> names, texts;
  for (const PairLocation& pair : pairs) {
    names.push_back(pair.name);
    if (files.degraded.empty() || before.contains(pair.name)) continue;
    fail("{} has no page named {}; give --degraded the pages that were restored", files.degraded.string(), pair.name);
  }
  if (!files.transcripts.empty()) texts = read_transcripts(files.transcripts, names, ocr);
  OpenPageFiles open;
  return score_each(pairs.size(), scoring, texts.empty() ? std::nullopt : std::optional(ocr), [&](int i) {
    PagePair pair =
        scoring.otsu ? read_pair(open, pairs[i], Colour::kGrey) : read_in_colour_of_restored(open, pairs[i]);
    const cv::Mat restored = std::exchange(pair.degraded, cv::Mat());
    if (!before.empty()) {
      pair.degraded = read_pair(open, before.at(names[i]), colour_for_channels(pair.clean.channels())).degraded;
    }
    if (!texts.empty()) pair.text = texts[i];
    return RestoredPair{restored, pair};
  });
}

ScoreSheet score_forms(const fs::path& restored, const fs::path& set, const FileScoring& scoring,
                       const std::function<OcrSettings(double dpi)>& ocr) {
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
  OpenPageFiles open;
  return score_each(pairs.size(), scoring, ocr(pairs.front().dpi), [&](int i) {
    const PageLocation& where = files.at(pairs[i].name);
    const cv::Mat page = open.read(where.file, where.index, Colour::kGrey).pixels;
    if (page.size() != pairs[i].clean.size())
      fail("{}: has not the size of the blank; align it first", where.file.string());
    return RestoredPair{page, pairs[i]};
  });
}

}  // namespace inkmend
