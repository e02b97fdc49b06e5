#include "data/forms/synthesis/form_maker.h"

#include <fmt/core.h>
#include <libdeflate.h>

#include <stdexcept>

#include "data/forms/synthesis/camera.h"
#include "data/forms/synthesis/hands.h"
#include "data/forms/synthesis/marks.h"
#include "data/forms/synthesis/places.h"
#include "data/geometry.h"

namespace inkmend {
namespace {

// Raise it whenever the same config would give other documents, so that stored sets are not taken for current.
constexpr int kGeneratorVersion = 1;

uint32_t crc32_of(const cv::Mat& pixels) { return libdeflate_crc32(0, pixels.data, pixels.total()); }

// The edge is left out, since a field's box may take in its frame.
bool is_printed_in(const cv::Rect& box, const FormPage& page) {
  const int edge = std::min(box.width, box.height) / 6;
  return cv::countNonZero(page.blank(widened(box, -edge, -edge)) < 128) > 0;
}

}  // namespace

FormMaker::FormMaker(FormConfig config, Form form)
    : config_(std::move(config)), form_(std::move(form)), packed_form_(pack_form(form_)) {
  require_fonts(config_.handwriting > 0 || config_.marks > 0);
  for (int i = 0; i < std::ssize(form_.pages); ++i) {
    const FormPage& page = form_.pages[i];
    Sheet sheet{i, crc32_of(page.blank), {}, {}};
    for (const Field& field : page.fields.empty() ? find_places_to_write(page, form_.dpi) : page.fields) {
      sheet.slots.push_back({field, what_it_holds(field), is_printed_in(field.box, page)});
    }
    if (sheet.slots.empty()) continue;
    if (config_.marks > 0) sheet.words = find_printed_words(page, form_.dpi);
    sheets_.push_back(std::move(sheet));
  }
  if (sheets_.empty()) {
    throw std::runtime_error(
        fmt::format("{} has no field and no empty paper; name its fields in data.fields", form_.name));
  }
}

double FormMaker::pixels_a_page() const {
  double pixels = 0;
  for (const Sheet& sheet : sheets_) pixels += static_cast<double>(form_.pages[sheet.page].blank.total());
  return pixels / static_cast<double>(sheets_.size());
}

std::string FormMaker::recipe() const {
  std::string recipe = fmt::format("generator: {}\nseed: {}\ncount: {}\nhandwriting: {}\nmarks: {}\nform_crc32: {}\n",
                                   kGeneratorVersion, config_.seed, config_.count, config_.handwriting, config_.marks,
                                   libdeflate_crc32(0, packed_form_.data(), packed_form_.size()));
  // What was not published is named only where it is on, so that sets made before it was added stay current.
  if (config_.pens > 0) recipe += fmt::format("pens: {}\n", config_.pens);
  for (const ChainKey& key : kChainKeys) {
    const ChainStep& step = config_.chain.*key.step;
    if (!key.is_published && step.probability == 0) continue;
    recipe +=
        fmt::format("{}: {{probability: {}, range: [{}, {}]}}\n", key.name, step.probability, step.low, step.high);
  }
  return recipe;
}

DocumentRecord FormMaker::invent(Split split, int index) const {
  // Values, marks, pens and the chain have a stream each, so that a document with marks is the same one as without.
  const uint64_t seed = page_seed(config_.seed, split, index);
  Dice filling(seed), marking(scramble(seed ^ 1)), pens(scramble(seed ^ 3));
  const Sheet& sheet = sheets_[filling.whole(0, static_cast<int>(sheets_.size()) - 1)];
  DocumentRecord record{.name = fmt::format("{}-{:04}", split_name(split), index + 1),
                        .seed = config_.seed,
                        .source = config_.source,
                        .page = sheet.page,
                        .blank_crc32 = sheet.crc32,
                        .values = fill_in(sheet.slots, filling.chance(config_.handwriting), form_.dpi, filling),
                        .degradation = draw_degradation(config_.chain, scramble(seed ^ 2))};
  if (const uint32_t pen = pens.seed(); pens.chance(config_.pens)) {
    for (Entry& value : record.values) change_pen(value.writing, pen);
  }
  if (!marking.chance(config_.marks)) return record;
  MarkedPage page{form_.pages[sheet.page].blank, form_.dpi, sheet.words, {}, record.scored_boxes()};
  for (const Slot& slot : sheet.slots) page.fields.push_back(slot.field.box);
  record.marks = invent_marks(page, marking);
  for (Writing& mark : record.marks) {
    if (const uint32_t pen = pens.seed(); pens.chance(config_.pens)) change_pen(mark, pen);
  }
  return record;
}

cv::Mat draw_clean_page(const DocumentRecord& record, const Form& form, const cv::Vec3d& light) {
  if (record.page >= std::ssize(form.pages) || crc32_of(form.pages[record.page].blank) != record.blank_crc32) {
    throw std::runtime_error(
        fmt::format("{} was made on another blank than page {} of {}; give that one as data.form=BLANK", record.name,
                    record.page + 1, form.name));
  }
  cv::Mat page = form.pages[record.page].blank.clone();
  for (const Entry& value : record.values) draw(value.writing, page, light);
  for (const Writing& mark : record.marks) draw(mark, page, light);
  return page;
}

FormDocument make_document(const DocumentRecord& record, const Form& form, const Aligner& aligner) {
  const Degradation& steps = record.degradation;
  const double warmth = steps.value("light", 0);
  const cv::Mat clean = draw_clean_page(record, form);
  const cv::Mat lit = warmth == 0 ? clean : draw_clean_page(record, form, colour_of_light(warmth));
  const cv::Mat degraded = degrade(lit, form.dpi, steps);
  Alignment alignment = aligner.align(degraded, steps.value("curl", 0) > 0 ? Warp::kFollowCurl : Warp::kHomography);
  if (alignment.refusal.empty() && alignment.page != record.page) {
    alignment.refusal = fmt::format("page {} was taken for page {}", record.page + 1, alignment.page + 1);
  }
  return {clean, degraded, alignment, to_json_text(record, alignment)};
}

}  // namespace inkmend
