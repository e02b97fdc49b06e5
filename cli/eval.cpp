#include <fmt/core.h>

#include "cli/command.h"
#include "cli/device_choice.h"
#include "data/files/atomic_file.h"
#include "experiments/config/config.h"
#include "experiments/config/entries.h"
#include "experiments/doubt/judgement.h"
#include "experiments/files/input_files.h"
#include "experiments/process/progress.h"
#include "experiments/scoring/file_scores.h"
#include "experiments/scoring/results.h"
#include "experiments/scoring/word_coverage.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

constexpr int kWholePage = 3;  // Tesseract finds the blocks itself

class Eval : public Command {
  Usage usage() override {
    return {"eval",
            "Score restored pages against clean ones",
            "inkmend eval restored scans/test/clean --json",
            {{"RESTORED", &restored_, "A file, or a folder; or the values.json of restore, with records as CLEAN", "",
              true},
             {"CLEAN", &clean_,
              "A file, a folder with the same names, or a set of forms (.h5). Without it, --text gives coverage"},
             {"--json", &json_, "Print one JSON object, with each page's scores too"},
             {"--plot", &plot_, "For values.json: errors caught against fields reviewed", "SVG"},
             {.name = "--ink",
              .target = &ink_,
              .help = "How ink is told from paper; adaptive suits unevenly lit clean pages",
              .choices = {"global", "adaptive"}},
             {"--otsu", &otsu_, "Binarise RESTORED by Otsu's threshold first: the baseline, if given the inputs"},
             {"--text", &text_, "Transcripts, for cer, wer and ser: a folder of NAME.txt, or one file", "PATH"},
             {"--degraded", &degraded_, "The pages before restoration, for altered_digits. A set has its own", "PATH"},
             {"--language", &language_, "Tesseract's name for it; join several with +. Default: bod, and spa for a set",
              "NAME"},
             {"--psm", &psm_, "Tesseract's page segmentation mode. Default: 6, and 3 for coverage", "N"},
             {"--dpi", &dpi_, "The resolution that Tesseract is told. Default: 300, or a set's own", "N"},
             {"--fold", &fold_, "Compare texts in upper case and without Latin accents"},
             {"--lpips", &lpips_, "Weights, which add that measure", "FILE"},
             {"--dists", &dists_, "Weights, which add that measure", "FILE"},
             {"--config", &config_, "Takes the ocr and measures keys of this config, and runs its commands", "CONFIG"},
             device_.device_argument()}};
  }

  // What a config leaves unsaid keeps the default that suits the pages.
  OcrSettings configured_over(OcrSettings ocr) const {
    const ConfigEntries given = load_entries(config_);
    const Config config = load_config(config_);
    const auto says = [&](const char* key) { return given.contains(key) || config.data.kind == "form"; };
    if (says("ocr.language") && config.ocr.engine.language != "none") ocr.engine.language = config.ocr.engine.language;
    if (given.contains("ocr.psm")) ocr.engine.page_segmentation = config.ocr.engine.page_segmentation;
    if (says("ocr.dpi")) ocr.engine.dpi = config.ocr.engine.dpi;
    if (says("ocr.fold")) ocr.fold = config.ocr.fold;
    ocr.command = config.ocr.command;
    return ocr;
  }

  MeasureSettings measures() const {
    MeasureSettings settings = config_.empty() ? MeasureSettings{} : load_config(config_).measures;
    if (!lpips_.empty()) settings.lpips = lpips_;
    if (!dists_.empty()) settings.dists = dists_;
    return settings;
  }

  OcrSettings chosen_over(OcrSettings ocr) const {
    if (!config_.empty()) ocr = configured_over(ocr);
    if (!language_.empty()) ocr.engine.language = language_;
    ocr.engine.page_segmentation = psm_.value_or(ocr.engine.page_segmentation);
    ocr.engine.dpi = dpi_.value_or(ocr.engine.dpi);
    ocr.fold |= fold_;
    return ocr;
  }

  ScoreSheet score() const {
    const bool is_set = clean_.ends_with(".h5");
    if (is_set && !text_.empty()) fail("{} holds the values of its forms; leave out --text", clean_);
    if (is_set && !degraded_.empty()) fail("{} holds the degraded pages; leave out --degraded", clean_);
    if (!degraded_.empty() && text_.empty()) fail("--degraded is for altered_digits, which needs --text");
    std::unique_ptr<Device> device;
    const AddedMeasures added(measures(), [&]() -> Device& { return device ? *device : *(device = device_.open()); });
    const FileScoring scoring{ink_ == "global" ? InkRule::kGlobal : InkRule::kAdaptive, otsu_, added};
    if (!is_set) return score_files({restored_, clean_, text_, degraded_}, scoring, chosen_over({}));
    return score_forms(restored_, clean_, scoring, [&](double dpi) { return chosen_over(ocr_for_forms(dpi)); });
  }

  void print_coverage() const {
    if (text_.empty()) fail("give CLEAN pages to compare with, or --text with transcripts for their coverage");
    if (otsu_) fail("--otsu needs CLEAN pages");
    if (!degraded_.empty()) fail("--degraded needs CLEAN pages");
    if (const MeasureSettings added = measures();
        !added.lpips.empty() || !added.dists.empty() || !added.outside.empty()) {
      warn("Without CLEAN pages there is only coverage, and no added measure.");
    }
    const std::vector<CoveredPage> pages =
        measure_coverage(restored_, text_, chosen_over({.engine = {.page_segmentation = kWholePage}}));
    fmt::print("{}", json_ ? to_json_text(pages) : to_plain_text(tabulate(pages)));
  }

  void judge_confidence() const {
    if (clean_.empty()) fail("{}: give the truth too: a folder of records, or a corrected copy", restored_);
    if (!plot_.empty() && !plot_.ends_with(".svg")) fail("--plot is {}, but must end in .svg", plot_);
    InputFiles{restored_, clean_}.require_spared(plot_, "give --plot another name");
    const std::vector<JudgedValue> values = judge_values(restored_, clean_);
    fmt::print("{}", json_ ? to_json_text(values) : to_plain_text(tabulate(values)));
    if (!plot_.empty()) write_file(plot_, plot_errors_caught(values));
  }

  void run() override {
    if (restored_.ends_with(".json")) return judge_confidence();
    if (!plot_.empty()) fail("--plot is for the values.json of restore --values");
    if (clean_.empty()) return print_coverage();
    const ScoreSheet sheet = score();
    const std::vector<ScoreColumn> columns{{counted(std::ssize(sheet), "page"), &sheet}};
    fmt::print("{}", json_ ? to_json_text(sheet) : to_plain_text(tabulate(columns)));
  }

  std::string restored_, clean_, text_, degraded_, language_, ink_ = "global", lpips_, dists_, config_;
  DeviceChoice device_{"fp32"};
  std::optional<int> psm_, dpi_;
  std::string plot_;
  bool json_ = false, otsu_ = false, fold_ = false;
};

}  // namespace

std::unique_ptr<Command> eval_command() { return std::make_unique<Eval>(); }

}  // namespace inkmend
