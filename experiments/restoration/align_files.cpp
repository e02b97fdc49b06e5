#include "experiments/restoration/align_files.h"

#include "data/pages/open_page_files.h"
#include "data/pages/page_writer.h"
#include "data/parallel.h"
#include "experiments/files/json_file.h"
#include "experiments/process/page_memory.h"
#include "experiments/process/progress.h"
#include "experiments/restoration/pipeline.h"

namespace inkmend {
namespace {

AlignedPage align_page(const PlannedPage& page, OpenPageFiles& files, const PageMemory& memory, const Aligner& aligner,
                       double dpi) {
  AlignedPage done{page};
  try {
    memory.require_room(files.count_pixels(page.input, page.index));
    done.alignment = aligner.align(files.read(page.input, page.index, Colour::kGrey).pixels);
    if (!done.alignment.refusal.empty()) fail("{}: {}", describe(page), done.alignment.refusal);
    write_png(page.output, done.alignment.pixels, dpi, kAlignedBy);
  } catch (const std::runtime_error& error) {
    done.failure = error.what();
  } catch (const std::exception& error) {  // a library's, which does not know the file
    done.failure = describe(page) + ": " + error.what();
  }
  done.alignment.pixels.release();
  done.alignment.covered.release();
  return done;
}

Json to_json(const AlignedPage& done) {
  const Alignment& found = done.alignment;
  Json json{{"input", done.page.input.string()}, {"input_page", done.page.index + 1}};
  if (done.failure.empty() || !found.refusal.empty()) {
    json.update({{"matches", found.matches},
                 {"inliers", found.inliers},
                 {"inlier_ratio", found.inlier_ratio()},
                 {"correlation", found.correlation}});
  }
  if (done.failure.empty()) {
    json.update(
        {{"page", found.page + 1}, {"homography", found.homography.val}, {"output", done.page.output.string()}});
  } else {
    json["error"] = done.failure;
  }
  return json;
}

}  // namespace

std::vector<AlignedPage> align_files(std::span<const PlannedPage> pages, const Form& form) {
  const Aligner aligner(form);
  std::vector<AlignedPage> done(pages.size());
  OpenPageFiles files;
  const PageMemory memory(PageTask::kReading);
  Progress progress("pages", std::ssize(pages));
  const auto align = [&](int i) {
    done[i] = align_page(pages[i], files, memory, aligner, form.dpi);
    progress.advance();
  };
  for_each_in_parallel(static_cast<int>(pages.size()), align, static_cast<int>(pages_at_once(true)));
  return done;
}

std::string to_plain_text(std::span<const AlignedPage> pages) {
  std::string lines;
  for (const AlignedPage& done : pages) {
    if (!done.failure.empty()) continue;
    const Alignment& found = done.alignment;
    lines += fmt::format("{:4}  {:7}  {:7}  {:5.3f}  {:11.3f}  {}\n", found.page + 1, found.matches, found.inliers,
                         found.inlier_ratio(), found.correlation, done.page.output.string());
  }
  return lines.empty() ? "" : "page  matches  inliers  ratio  correlation  output\n" + lines;
}

std::string to_json_text(std::span<const AlignedPage> pages, std::span<const std::string> unopened) {
  Json scans = Json::array();
  for (const AlignedPage& done : pages) scans.push_back(to_json(done));
  for (const std::string& failure : unopened) scans.push_back({{"error", failure}});
  return to_text({{"scans", scans}});
}

}  // namespace inkmend
