#include <fmt/core.h>

#include "cli/command.h"
#include "experiments/progress.h"
#include "experiments/results.h"
#include "experiments/word_coverage.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

class Eval : public Command {
  Usage usage() override {
    return {
        "eval",
        "Score restored pages against clean ones",
        "inkmend eval restored scans/test/clean --json",
        {{"RESTORED", &restored_, "A file, or a folder", "", true},
         {"CLEAN", &clean_, "A file, or a folder whose pages have the same names. Without it, --text gives coverage"},
         {"--json", &json_, "Print one JSON object, with each page's scores too"},
         {.name = "--ink",
          .target = &ink_,
          .help = "How ink is told from paper; adaptive suits unevenly lit clean pages",
          .choices = {"global", "adaptive"}},
         {"--otsu", &otsu_, "Binarise RESTORED by Otsu's threshold first: the baseline, if given the inputs"},
         {"--text", &text_, "Transcripts, for cer, wer and ser: a folder of NAME.txt, or one file", "PATH"},
         {"--language", &ocr_.engine.language, "Tesseract's name for the language; join several with +", "NAME"},
         {"--psm", &ocr_.engine.page_segmentation, "Tesseract's page segmentation mode", "N"},
         {"--dpi", &ocr_.engine.dpi, "The resolution that Tesseract is told", "N"},
         {"--fold", &ocr_.fold, "Compare texts in upper case and without Latin accents"}}};
  }

  void print_coverage() const {
    if (text_.empty()) fail("give CLEAN pages to compare with, or --text with transcripts for their coverage");
    if (otsu_) fail("--otsu needs CLEAN pages");
    const std::vector<CoveredPage> pages = measure_coverage(restored_, text_, ocr_);
    fmt::print("{}", json_ ? to_json_text(pages) : to_plain_text(tabulate(pages)));
  }

  void run() override {
    if (clean_.empty()) return print_coverage();
    const ScoreSheet sheet =
        score_files(restored_, clean_, text_, ink_ == "global" ? InkRule::kGlobal : InkRule::kAdaptive, ocr_, otsu_);
    const std::vector<ScoreColumn> columns{{counted(std::ssize(sheet), "page"), &sheet}};
    fmt::print("{}", json_ ? to_json_text(sheet) : to_plain_text(tabulate(columns)));
  }

  std::string restored_, clean_, text_, ink_ = "global";
  OcrSettings ocr_;
  bool json_ = false, otsu_ = false;
};

}  // namespace

std::unique_ptr<Command> eval_command() { return std::make_unique<Eval>(); }

}  // namespace inkmend
