#include "experiments/datasets/set_memory.h"

#include <numeric>

#include "experiments/datasets/made_sets.h"
#include "experiments/process/page_memory.h"
#include "kernels/cpu/require_memory.h"

namespace inkmend {
namespace {

// Both pages of a pair are loaded with the channels of the model's input.
void make_room(const std::vector<double>& pixels, PageTask task, const Config& config, int copies,
               std::string_view remedy) {
  const double bytes =
      2 * signature_of(config.model).input_channels * std::accumulate(pixels.begin(), pixels.end(), 0.0);
  const char* where = copies > 1 ? " on each of this machine's ranks" : "";
  require_memory(copies * bytes, fmt::format("holding {} pages{}", pixels.size(), where), remedy);
  fit_threads_to_pages(pixels, task);
}

void make_room_for_equal_pages(int pages, double width, double height, const Config& config, int copies) {
  make_room(std::vector(pages, width * height), PageTask::kMaking, config, copies,
            "lower data.count, data.width or data.height");
}

}  // namespace

void make_room_for_forms(const FormMaker& maker, const Config& config, int copies) {
  make_room(std::vector(config.data.form.count, maker.pixels_a_page()), PageTask::kMaking, config, copies,
            "lower data.count or data.dpi");
}

void make_room_for_manuscripts(const Config& config, int copies) {
  const ManuscriptConfig settled = ManuscriptMaker(completed(config.data.manuscript, config)).config();
  if (settled.pages.empty()) {
    return make_room_for_equal_pages(settled.count, settled.width, settled.height, config, copies);
  }
  // Where data.count takes only some of the pages, an even spread of as many stands for them.
  const std::vector<NamedPage> pages = list_pages(settled.pages);
  std::vector<PairLocation> taken;
  for (int i = 0; i < settled.count; ++i) {
    const NamedPage& page = pages[i * pages.size() / settled.count];
    taken.push_back({page.name, page.where, page.where});
  }
  make_room(count_pixels(taken), PageTask::kMaking, config, copies, "lower data.count");
}

void make_room_for_drawn_pages(const Config& config, int copies) {
  const DrawnPagesConfig& drawn = config.data.drawn;
  make_room_for_equal_pages(drawn.count, drawn.width, drawn.height, config, copies);
}

void make_room_for_pairs(const Config& config, int copies) {
  std::vector<PairLocation> pairs;
  for (const Split split : kSplits) {
    const std::vector<PairLocation> found = match_split(config.data.root, split);
    pairs.insert(pairs.end(), found.begin(), found.end());
  }
  make_room(count_pixels(pairs), PageTask::kReading, config, copies, "use fewer or smaller pairs");
}

}  // namespace inkmend
