#include "experiments/report/study/gallery.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "data/grey_levels.h"
#include "data/pages/page_folder.h"
#include "experiments/datasets/dataset.h"
#include "experiments/process/progress.h"
#include "experiments/report/crop.h"
#include "experiments/report/html.h"
#include "experiments/report/marked_text.h"
#include "experiments/training/run_folder.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

constexpr size_t kVariantsShown = 14, kTestSetsShown = 2, kPagesShown = 3, kRealPagesShown = 4;
constexpr int kTileWidth = 288, kTileHeight = 176;  // four stand side by side

// A variant as its first finished seed left it, which is no choice of ours.
struct Shown {
  const VariantScores* variant;
  const ScoredRun* run;

  const Results& results() const { return run->outcome->results; }
};

// The reference leads.
std::vector<Shown> finished_variants(const Analysis& analysis) {
  std::vector<Shown> all;
  for (const VariantScores& variant : analysis.variants) {
    if (variant.finished == 0) continue;
    all.insert(&variant == &analysis.reference() ? all.begin() : all.end(), {&variant, variant.runs()[0]});
  }
  return all;
}

std::string note_on_choice(size_t shown, size_t all, const char* noun) {
  return shown < all ? html_element("small", fmt::format("{} of the {} {} are shown.", shown, all, noun)) : "";
}

template <class Make>
std::string or_note(const std::string& what, const Make& make_html) {
  try {
    return make_html();
  } catch (const std::exception& error) {
    return html_element("small", fmt::format("Cannot show {}: {}", what, error.what()));
  }
}

std::string tile(const cv::Mat& pixels, const std::string& caption) {
  const double scale = std::min({1.0, 1.0 * kTileWidth / pixels.cols, 2.5 * kTileHeight / pixels.rows});
  cv::Mat small;
  cv::resize(pixels, small, {cvCeil(pixels.cols * scale), cvCeil(pixels.rows * scale)}, 0, 0, cv::INTER_AREA);
  return html_figure(small, caption);
}

// Large pages have large letters, so they are shown at half their size.
cv::Rect crop_of(const PagePair& pair) {
  return telling_crop(pair,
                      cv::Size(kTileWidth, kTileHeight) * (std::max(pair.clean.cols, pair.clean.rows) > 2000 ? 2 : 1));
}

std::string tiles(const std::string& html) { return "<div class=\"tiles\">\n" + html + "</div>\n"; }

cv::Mat restored_page(const Shown& shown, const PagePair& pair) {
  const std::filesystem::path file = shown.run->outcome->folder / kKeptPagesName / (pair.name + ".png");
  const cv::Mat pixels = read_page(file, colour_for_channels(pair.clean.channels())).pixels;
  if (pixels.size() != pair.clean.size()) fail("{}: not of the size of its test page", file.string());
  return pixels;
}

const PagePair& page_named(const std::vector<PagePair>& pages, const std::string& name) {
  const auto found = std::find_if(pages.begin(), pages.end(), [&](const PagePair& page) { return page.name == name; });
  if (found == pages.end()) fail("it is no longer among the test pages");
  return *found;
}

// From the worst to the best: by the character error rate where OCR has read them, else by PSNR.
std::vector<size_t> worst_first(const ScoreSheet& sheet) {
  const auto quality = [&](size_t i) {
    const std::optional<double> errors = sheet[i].reading ? sheet[i].reading->scores.characters.rate() : std::nullopt;
    return std::pair(-errors.value_or(0), sheet[i].image.psnr.value_or(HUGE_VAL));
  };
  std::vector<size_t> order(sheet.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) { return quality(a) < quality(b); });
  return order;
}

// One crop of test page `index` as input, under each of the variants, and clean.
std::string comparison(std::span<const Shown> variants, const PagePair& pair, size_t index, cv::Rect crop) {
  const ScoredPage& input = variants[0].results().input.at(index);
  std::string html = tile(pair.degraded(crop), page_caption("input", input));
  html += tile(pair.clean(crop), "clean" + describe_errors(input.floor));
  for (const Shown& shown : variants) {
    html += or_note(shown.variant->name(), [&] {
      return tile(restored_page(shown, pair)(crop),
                  page_caption(shown.variant->name(), shown.results().restored.at(index)));
    });
  }
  return tiles(html);
}

// On a form, only errors in the boxes that OCR reads count.
cv::Rect crop_of_errors(PagePair pair, const cv::Mat& restored) {
  pair.degraded = restored;
  if (pair.form && !pair.form->boxes.empty()) {
    pair.degraded = pair.clean.clone();
    for (const cv::Rect& box : pair.form->boxes) restored(box).copyTo(pair.degraded(box));
  }
  return crop_of(pair);
}

std::string worst_page(const Shown& shown, const PagePair& pair, size_t index) {
  std::string html = comparison({&shown, 1}, pair, index, crop_of_errors(pair, restored_page(shown, pair)));
  const std::optional<Reading>& reading = shown.results().restored[index].reading;
  if (!reading || !pair.text) return html;
  const TextFolding folding = shown.variant->variant->config.ocr.folding();
  return html + "<p class=\"read\">" +
         mark_errors_html(normalise_text(reading->text, folding), normalise_text(*pair.text, folding)) + "</p>\n";
}

std::string test_set_gallery(const std::vector<Shown>& users) {
  const std::vector<Shown> variants = evenly_spread(users, kVariantsShown);
  const std::vector<PagePair> pages = load_test_pages(variants[0].variant->variant->config);
  const ScoreSheet& input = variants[0].results().input;
  std::string html = note_on_choice(variants.size(), users.size(), "variants");
  for (const size_t index : evenly_spread(worst_first(input), kPagesShown)) {
    const std::string& name = input[index].name;
    html += html_element("h3", name) + or_note(name, [&] {
              const PagePair& pair = page_named(pages, name);
              return comparison(variants, pair, index, crop_of(pair));
            });
  }
  html += html_element("h3", "The worst pages of each variant");
  if (total_edits(input, &ScoredPage::reading)) {
    html += "<small class=\"read\">What OCR read: <del>wrong</del> <ins>what the page says</ins></small>\n";
  }
  for (const Shown& shown : variants) {
    std::vector<size_t> worst = worst_first(shown.results().restored);
    worst.resize(std::min<size_t>(worst.size(), variants.size() <= kVariantsShown / 2 ? 2 : 1));
    std::string section;
    for (const size_t index : worst) {
      const std::string& name = shown.results().restored[index].name;
      section +=
          html_element("h4", name) + or_note(name, [&] { return worst_page(shown, page_named(pages, name), index); });
    }
    html += html_details(shown.variant->name(), section, &shown == &variants[0]);
  }
  return html;
}

std::string real_page(const std::filesystem::path& folder, std::filesystem::path file,
                      std::span<const Shown> variants) {
  const cv::Mat input = PageFile(folder / file).read(0, Colour::kAsStored).pixels;
  file.replace_extension(".png");
  const cv::Rect crop = crop_of({"", averaged(input, {9, 9}), input});  // the two differ where there are strokes
  std::string html;
  bool is_cropped = true;
  for (const Shown& shown : variants) {
    html += or_note(shown.variant->name(), [&] {
      const std::filesystem::path restored = shown.run->outcome->gallery / file;
      const cv::Mat pixels = read_page(restored, Colour::kAsStored).pixels;
      is_cropped = pixels.size() == input.size();  // the scan of a form has been aligned
      return tile(is_cropped ? pixels(crop) : pixels, shown.variant->name());
    });
  }
  return tiles(tile(is_cropped ? input(crop) : input, "input") + html);
}

}  // namespace

std::string test_gallery_html(const Analysis& analysis) {
  std::vector<std::vector<Shown>> by_test_set;
  for (const Shown& shown : finished_variants(analysis)) {
    const auto set = std::find_if(by_test_set.begin(), by_test_set.end(),
                                  [&](const auto& users) { return users[0].run->test_set == shown.run->test_set; });
    (set != by_test_set.end() ? *set : by_test_set.emplace_back()).push_back(shown);
  }
  if (by_test_set.empty()) return "";
  std::string html = html_element(
      "small",
      "The worst, the middle and the best input, each cropped where it has both writing and damage, under every "
      "variant's first finished seed. Scores are of whole pages.");
  const auto sets = evenly_spread(by_test_set, kTestSetsShown);
  html += note_on_choice(sets.size(), by_test_set.size(), "test sets");
  for (const std::vector<Shown>& users : sets) {
    html += or_note("the test pages", [&] { return test_set_gallery(users); });
  }
  return html;
}

std::string real_gallery_html(const Analysis& analysis) {
  std::vector<Shown> all = finished_variants(analysis);
  std::erase_if(all, [](const Shown& shown) { return !shown.variant->by_seed[0]; });
  const std::filesystem::path& folder = analysis.outcomes.study.gallery;
  if (folder.empty() || all.empty()) return "";
  return or_note("the gallery", [&] {
    const std::vector<Shown> variants = evenly_spread(all, kVariantsShown);
    const std::vector<std::filesystem::path> files = list_page_files(folder);
    const std::vector<std::filesystem::path> chosen = evenly_spread(files, kRealPagesShown);
    std::string html = html_element("small",
                                    "They have no clean version, so no scores. The whole pages are in the folder "
                                    "gallery of each variant's run with the first seed.");
    html +=
        note_on_choice(chosen.size(), files.size(), "files") + note_on_choice(variants.size(), all.size(), "variants");
    for (const std::filesystem::path& file : chosen) {
      const std::string name = file.lexically_relative(folder).string();
      html += html_element("h3", name) + or_note(name, [&] { return real_page(folder, name, variants); });
    }
    return html;
  });
}

}  // namespace inkmend
