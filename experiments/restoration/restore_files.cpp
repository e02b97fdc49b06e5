#include "experiments/restoration/restore_files.h"

#include <opencv2/imgproc.hpp>
#include <optional>

#include "data/alignment/aligner.h"
#include "data/pages/open_page_files.h"
#include "data/pages/page_folder.h"
#include "data/pages/page_writer.h"
#include "experiments/process/page_memory.h"
#include "experiments/process/progress.h"
#include "experiments/restoration/extras.h"
#include "experiments/restoration/form_job.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

// The result shows the blank there, which would pass for fields left empty.
void mention_unseen(const std::string& scan, const FormPage& page, const cv::Mat& covered) {
  const auto unseen = std::count_if(page.fields.begin(), page.fields.end(), [&](const Field& field) {
    return cv::countNonZero(covered(field.box)) < field.box.area() * 9 / 10;
  });
  if (unseen > 0) return warn(fmt::format("{}: does not show all of {}.", scan, counted(unseen, "field")));
  // A flat form has no fields, and the place for a signature seldom is one.
  const cv::Rect printed = cv::boundingRect(page.mask == kStructure);
  if (printed.empty()) return;
  const int percent = cvRound(100 * (1 - cv::mean(covered(printed))[0] / 255));
  if (percent > 0) warn(fmt::format("{}: does not show {}% of the form.", scan, percent));
}

}  // namespace

std::vector<std::string> restore_files(std::span<const PlannedPage> pages, Restorer& restorer, const FormUse& use,
                                       Extras* extras) {
  const ExtrasChoice choice = extras ? extras->choice() : ExtrasChoice();
  const Signature signature = restorer.signature();
  std::optional<Aligner> aligner;
  if (use.form) aligner.emplace(*use.form);
  OpenPageFiles files;
  const PageMemory memory(PageTask::kReading);
  std::vector<std::pair<FilledPage, int>> to_read(pages.size());  // with the page of the form, from start to delivery

  const auto start = [&](size_t i) -> PageJob {
    memory.require_room(files.count_pixels(pages[i].input, pages[i].index));
    const Page scan = files.read(pages[i].input, pages[i].index, colour_for_channels(signature.input_channels));
    if (!aligner) return {scan.pixels, choice.dpi > 0 ? choice.dpi : scan.dpi};
    const Alignment found = aligner->align(scan.pixels);
    if (!found.refusal.empty()) fail("{}: {}", describe(pages[i]), found.refusal);
    const FormPage& page = use.form->pages[found.page];
    mention_unseen(describe(pages[i]), page, found.covered);
    PageJob job =
        form_job({found.pixels, page.blank, page.mask, use.form->dpi, ~found.covered}, {signature, use.exact_fusion});
    if (choice.values) {
      to_read[i] = {{.restored = {}, .scan = {}, .blank = page.blank, .dpi = job.dpi, .unseen = ~found.covered},
                    found.page};
      cv::extractChannel(job.input, to_read[i].first.scan, 0);
    }
    return job;
  };
  const auto deliver = [&](size_t i, const Page& page) {
    if (extras) extras->remove_outdated(pages[i]);
    write_png(pages[i].output, page.pixels, page.dpi, kRestoredBy);
    if (!extras) return;
    auto [filled, page_of_form] = std::exchange(to_read[i], {});
    filled.restored = page.pixels;
    extras->add_values(pages[i], filled, page_of_form);
    extras->add_text(pages[i], page);
  };
  std::vector<std::string> failures(pages.size());
  const auto failed = [&](size_t i, const std::string& error) {
    const bool is_named = error.find(pages[i].input.string()) != error.npos;
    failures[i] = is_named ? error : describe(pages[i]) + ": " + error;
    to_read[i] = {};
  };
  Stages stages{
      .unit = "pages", .in_parallel = aligner.has_value(), .start = start, .deliver = deliver, .failed = failed};
  if (choice.uncertainty) {
    stages.deliver_uncertainty = [&](size_t i, const Page& map) {
      write_png(uncertainty_map_of(pages[i].output), map.pixels, map.dpi, kRestoredBy);
    };
  }
  restore_each(restorer, pages.size(), stages);
  return failures;
}

}  // namespace inkmend
