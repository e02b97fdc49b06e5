#include "experiments/scoring/word_coverage.h"

#include "data/pages/open_page_files.h"
#include "data/parallel.h"
#include "experiments/files/json_file.h"
#include "experiments/process/progress.h"
#include "experiments/scoring/file_scores.h"
#include "experiments/scoring/ocr.h"

namespace inkmend {
namespace {

std::optional<double> share_of(Coverage coverage) {
  if (coverage.words == 0) return {};
  return static_cast<double>(coverage.found) / static_cast<double>(coverage.words);
}

Coverage total_of(const std::vector<CoveredPage>& pages) {
  Coverage total;
  for (const CoveredPage& page : pages) total = {total.found + page.coverage.found, total.words + page.coverage.words};
  return total;
}

Json encode(Json json, Coverage coverage) {
  const std::optional<double> share = share_of(coverage);
  json.update({{"coverage", share ? Json(*share) : Json()}, {"found", coverage.found}, {"words", coverage.words}});
  return json;
}

}  // namespace

std::vector<CoveredPage> measure_coverage(const std::filesystem::path& pages, const std::filesystem::path& transcripts,
                                          const OcrSettings& ocr) {
  const std::vector<NamedPage> listed = list_pages(pages);
  std::vector<std::string> names;
  names.reserve(listed.size());
  for (const NamedPage& page : listed) names.push_back(page.name);
  const std::vector<std::string> texts = read_transcripts(transcripts, names, ocr);
  const Ocr reader(ocr);
  std::vector<CoveredPage> covered(listed.size());
  OpenPageFiles files;
  Progress progress("pages", std::ssize(listed));
  for_each_in_parallel(static_cast<int>(listed.size()), [&](int i) {
    const cv::Mat page = files.read(listed[i].where.file, listed[i].where.index, Colour::kGrey).pixels;
    const std::string read = reader.read({page}, names[i]).front();
    covered[i] = {names[i], read, word_coverage(read, texts[i])};
    progress.advance();
  });
  return covered;
}

ScoreTable tabulate(const std::vector<CoveredPage>& pages) {
  ScoreTable table{{{"page", "coverage", "words found"}}, {}};
  const auto add_row = [&](const std::string& name, Coverage coverage) {
    table.rows.push_back(
        {name, format_score("coverage", share_of(coverage)), fmt::format("{} of {}", coverage.found, coverage.words)});
  };
  for (const CoveredPage& page : pages) add_row(page.name, page.coverage);
  if (pages.size() > 1) add_row("all", total_of(pages));
  return table;
}

std::string to_json_text(const std::vector<CoveredPage>& pages) {
  Json json = encode({{"pages", pages.size()}}, total_of(pages));
  for (const CoveredPage& page : pages) {
    json["per_page"].push_back(encode({{"name", page.name}, {"read", page.read}}, page.coverage));
  }
  return to_text(json);
}

}  // namespace inkmend
