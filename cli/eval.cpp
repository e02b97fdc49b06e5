#include <fmt/core.h>

#include "cli/command.h"
#include "experiments/file_scores.h"
#include "experiments/progress.h"
#include "experiments/results.h"
#include "experiments/word_coverage.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

constexpr int kWholePage = 3;  // Tesseract finds the blocks itself

class Eval : public Command {
  Usage usage() override {
    return {"eval",
            "Score restored pages against clean ones",
            "inkmend eval restored scans/test/clean --json",
            {{"RESTORED", &restored_, "A file, or a folder", "", true},
             {"CLEAN", &clean_,
              "A file, a folder with the same names, or a set of forms (.h5). Without it, --text gives coverage"},
             {"--json", &json_, "Print one JSON object, with each page's scores too"},
             {.name = "--ink",
              .target = &ink_,
              .help = "How ink is told from paper; adaptive suits unevenly lit clean pages",
              .choices = {"global", "adaptive"}},
             {"--otsu", &otsu_, "Binarise RESTORED by Otsu's threshold first: the baseline, if given the inputs"},
             {"--text", &text_, "Transcripts, for cer, wer and ser: a folder of NAME.txt, or one file", "PATH"},
             {"--language", &language_, "Tesseract's name for it; join several with +. Default: bod, and spa for a set",
              "NAME"},
             {"--psm", &psm_, "Tesseract's page segmentation mode. Default: 6, and 3 for coverage", "N"},
             {"--dpi", &dpi_, "The resolution that Tesseract is told. Default: 300, or a set's own", "N"},
             {"--fold", &fold_, "Compare texts in upper case and without Latin accents"}}};
  }

  OcrSettings chosen_over(OcrSettings ocr) const {
    if (!language_.empty()) ocr.engine.language = language_;
    ocr.engine.page_segmentation = psm_.value_or(ocr.engine.page_segmentation);
    ocr.engine.dpi = dpi_.value_or(ocr.engine.dpi);
    ocr.fold |= fold_;
    return ocr;
  }

  ScoreSheet score() const {
    const InkRule rule = ink_ == "global" ? InkRule::kGlobal : InkRule::kAdaptive;
    if (!clean_.ends_with(".h5")) return score_files(restored_, clean_, text_, rule, chosen_over({}), otsu_);
    if (!text_.empty()) fail("{} holds the values of its forms; leave out --text", clean_);
    return score_forms(
        restored_, clean_, rule, [&](double dpi) { return chosen_over(ocr_for_forms(dpi)); }, otsu_);
  }

  void print_coverage() const {
    if (text_.empty()) fail("give CLEAN pages to compare with, or --text with transcripts for their coverage");
    if (otsu_) fail("--otsu needs CLEAN pages");
    const std::vector<CoveredPage> pages =
        measure_coverage(restored_, text_, chosen_over({.engine = {.page_segmentation = kWholePage}}));
    fmt::print("{}", json_ ? to_json_text(pages) : to_plain_text(tabulate(pages)));
  }

  void run() override {
    if (clean_.empty()) return print_coverage();
    const ScoreSheet sheet = score();
    const std::vector<ScoreColumn> columns{{counted(std::ssize(sheet), "page"), &sheet}};
    fmt::print("{}", json_ ? to_json_text(sheet) : to_plain_text(tabulate(columns)));
  }

  std::string restored_, clean_, text_, language_, ink_ = "global";
  std::optional<int> psm_, dpi_;
  bool json_ = false, otsu_ = false, fold_ = false;
};

}  // namespace

std::unique_ptr<Command> eval_command() { return std::make_unique<Eval>(); }

}  // namespace inkmend
