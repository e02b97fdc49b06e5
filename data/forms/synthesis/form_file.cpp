#include "data/forms/synthesis/form_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "data/files/atomic_file.h"
#include "data/pages/page_writer.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

bool is_aligned(const Hdf5Group& document) { return !document.has("refusal"); }

PageStore prepare(const DocumentRecord& record, const Form& form, const Aligner& aligner) {
  const FormDocument document = make_document(record, form, aligner);
  const Alignment& found = document.alignment;
  std::map<std::string, PackedImage> images{{"clean", PackedImage(document.clean)},
                                            {"degraded", PackedImage(document.degraded)}};
  if (found.refusal.empty()) images.emplace("aligned", found.pixels);
  return [images = std::move(images), name = record.name, text = record.scored_text(), json = document.json,
          refusal = found.refusal, inliers = found.inliers, ratio = found.inlier_ratio()](const Hdf5Group& group) {
    for (const auto& [key, image] : images) group.write_image(key, image);
    group.set("name", name);
    group.set("text", text);
    group.set("record", json);
    group.set("inliers", int64_t{inliers});
    group.set("inlier_ratio", ratio);
    if (!refusal.empty()) group.set("refusal", refusal);
  };
}

void add_truth(PagePair& pair, const DocumentRecord& record, const Form& form) {
  const std::vector<cv::Rect> boxes = record.scored_boxes();
  const cv::Rect whole({}, pair.clean.size());
  const auto is_inside = [&](const cv::Rect& box) { return !box.empty() && (box & whole) == box; };
  if (record.page >= std::ssize(form.pages) || form.pages[record.page].blank.size() != whole.size() ||
      pair.degraded.size() != whole.size() || !std::all_of(boxes.begin(), boxes.end(), is_inside)) {
    throw std::runtime_error(fmt::format("{} does not fit its blank", pair.name));
  }
  pair.dpi = form.dpi;
  pair.form = FormTruth{form.pages[record.page].blank, form.pages[record.page].mask, boxes};
  for (const Entry& value : record.values) {
    if (!value.writing.text.empty() && is_inside(value.box))
      pair.form->values.push_back({value.box, value.writing.text});
  }
  if (!boxes.empty()) pair.text = record.scored_text();
}

double median_of(std::vector<double> values) {
  if (values.empty()) return 0;
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

// `aligned` is empty if the scan was refused.
void write_pages(const fs::path& folder, const std::string& name, double dpi, const cv::Mat& scan,
                 const cv::Mat& aligned, const cv::Mat& clean) {
  write_png(folder / "scans" / (name + ".png"), scan, dpi);
  if (aligned.empty()) return;
  write_png(folder / "degraded" / (name + ".png"), aligned, dpi);
  write_png(folder / "clean" / (name + ".png"), clean, dpi);
}

void write_record(const fs::path& folder, const std::string& name, const std::string& json) {
  write_file(folder / "records" / (name + ".json"), json);
}

Form form_of(const StoredSet& set) {
  const std::string packed = set.text("form");
  return set.naming_file([&] { return unpack_form(packed); });
}

}  // namespace

void write_form_file(const fs::path& file, const FormMaker& maker, const PageProgress& progress) {
  const Aligner aligner(maker.form());
  write_set_file(
      file, kFormSet, {{"recipe", maker.recipe()}, {"form", maker.packed_form()}},
      [&](Split split) { return maker.size(split); },
      [&](Split split, int index) { return prepare(maker.invent(split, index), maker.form(), aligner); }, progress);
}

PairSet load_form_file(const fs::path& file, std::optional<Split> only) {
  const StoredSet set(file, kFormSet);
  const Form form = form_of(set);
  PairSet pairs = set.load_pairs([&](const StoredPage& page) -> PairReading {
    if (!is_aligned(page.group) || page.split != only.value_or(page.split)) return {};
    return [&form, name = page.name, json = page.group.text("record"), aligned = page.group.fetch_image("aligned"),
            clean = page.group.fetch_image("clean")] {
      PagePair pair{.name = name, .degraded = aligned(), .clean = clean()};
      add_truth(pair, parse_record(json), form);
      return pair;
    };
  });
  pairs.packed_form = set.text("form");
  return pairs;
}

AlignmentSummary summarise_alignment(const fs::path& file) {
  AlignmentSummary summary;
  std::vector<double> inliers, ratios;
  StoredSet(file, kFormSet).for_each_page([&](const StoredPage& page) -> PageWork {
    if (is_aligned(page.group)) {
      ++summary.aligned;
      inliers.push_back(page.group.number("inliers"));
      ratios.push_back(page.group.number("inlier_ratio"));
    } else {
      summary.refusals.push_back(page.name + ": " + page.group.text("refusal"));
    }
    return {};
  });
  summary.median_inliers = median_of(inliers);
  summary.median_inlier_ratio = median_of(ratios);
  return summary;
}

void export_form_records(const fs::path& file, const fs::path& folder) {
  const StoredSet set(file, kFormSet);
  const Form form = form_of(set);
  for (size_t i = 0; i < form.pages.size(); ++i) {
    write_png(folder / "form" / fmt::format("mask-{}.png", i + 1), picture_of_mask(form.pages[i]), form.dpi);
  }
  set.for_each_page([&](const StoredPage& page) -> PageWork {
    return [&folder, name = page.name, json = page.group.text("record")] { write_record(folder, name, json); };
  });
}

void export_form_pages(const fs::path& file, const fs::path& folder, const PageProgress& progress) {
  const StoredSet set(file, kFormSet);
  const double dpi = form_of(set).dpi;
  const auto read_for_export = [&](const StoredPage& page, const fs::path& split) -> PageWork {
    const FetchedImage aligned = is_aligned(page.group) ? page.group.fetch_image("aligned") : [] { return cv::Mat(); };
    return [=, &set, name = page.name, scan = page.group.fetch_image("degraded"),
            clean = page.group.fetch_image("clean")] {
      write_pages(split, name, dpi, set.naming_file(scan), set.naming_file(aligned), set.naming_file(clean));
    };
  };
  set.export_pages(folder, read_for_export, progress);
}

std::string export_form_document(const DocumentRecord& record, const fs::path& folder) {
  const Form form = load_form(record.source);
  const FormDocument document = make_document(record, form, Aligner(form));
  const Alignment& found = document.alignment;
  write_pages(folder, record.name, form.dpi, document.degraded, found.refusal.empty() ? found.pixels : cv::Mat(),
              document.clean);
  write_record(folder, record.name, document.json);
  return found.refusal;
}

}  // namespace inkmend
