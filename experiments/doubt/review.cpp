#include "experiments/doubt/review.h"

#include <fmt/format.h>

#include <fstream>
#include <opencv2/core.hpp>

#include "data/geometry.h"
#include "experiments/process/progress.h"
#include "experiments/report/html.h"
#include "experiments/report/text.h"

namespace inkmend {
namespace {

constexpr std::string_view kTitle = "inkmend: fields to review";
constexpr std::string_view kStyle = R"(<style>
.row { padding: .6em 0; border-top: 1px solid #d8dde5; overflow-wrap: anywhere }
.row > div { flex: .8 }
.row img { width: auto; max-width: 100%; max-height: none }
samp { display: block; font-size: 19px; white-space: pre-wrap }
meter { width: 5em; margin-right: .5em }
</style>
)";

// With its surroundings, which are paler: writing strays, and a check box means nothing without its label.
cv::Mat picture_of(const Field& field, const cv::Mat& page, double dpi) {
  const int across = cvRound((field.kind == FieldKind::kCheck ? 0.9 : 0.1) * dpi), down = cvRound(0.08 * dpi);
  const cv::Rect window = widened(field.box, across, down) & cv::Rect({}, page.size());
  cv::Mat picture = 0.6 * page(window) + 0.4 * 255;
  page(field.box).copyTo(picture(field.box - window.tl()));
  return picture;
}

std::string reading_html(const FieldValue& value) {
  if (value.signals.empty()) return html_element("samp", value.text) + "<i>the scan does not show all of it</i><br>";
  if (value.field.kind == FieldKind::kCheck) return value.text.empty() ? "<i>not ticked</i><br>" : "<i>ticked</i><br>";
  if (!value.text.empty()) return html_element("samp", value.text);
  return value.signals.contains("written") ? "<i>illegible</i><br>" : "<i>empty</i><br>";
}

}  // namespace

void ReviewEntries::add(const PageValues& values, const FilledPage& page) {
  for (size_t i = 0; i < values.values.size(); ++i) {
    const FieldValue& value = values.values[i];
    const Field& field = value.field;
    const std::string label = field.label.empty() ? "" : ": " + shortened(field.label, 100);
    add(fmt::format(R"(<section class="row" data-confidence="{0:.4f}" data-page="{1}" data-field="{2:05}">
<div>{3}<meter value="{0}" low="0.5" high="0.9" optimum="1"></meter>{4:.1f}%{5}</div>
{6}{7}</section>
)",
                    value.confidence, escape_html(values.name), i, reading_html(value),
                    std::floor(1000 * value.confidence) / 10,
                    html_element("small", values.name + " · " + field.name + label),
                    html_figure(picture_of(field, page.scan, page.dpi), "scan"),
                    html_figure(picture_of(field, page.restored, page.dpi), "restored")));
  }
}

void ReviewEntries::add(std::string entry) {
  const std::lock_guard lock(mutex_);
  entries_.insert(std::move(entry));
  if (entries_.size() > kMaxFieldsToReview) entries_.erase(std::prev(entries_.end()));
}

std::string review_page(const ReviewEntries& entries, const std::vector<PageValues>& pages, size_t earlier) {
  int64_t fields = 0;
  double wrong = 0;
  for (const PageValues& page : pages) {
    fields += std::ssize(page.values);
    for (const FieldValue& value : page.values) wrong += 1 - value.confidence;
  }
  const std::vector<std::string> shown = entries.all();
  std::string summary = fmt::format(
      "{} on {}, the most doubtful first. Each percentage is the chance that the reading is right, so expect about "
      "{:.0f} to be wrong.{}",
      counted(fields, "field"), counted(std::ssize(pages), "page"), wrong,
      std::ssize(shown) < fields ? fmt::format(" The first {} are shown, and values.csv has all.", shown.size()) : "");
  if (earlier > 0) {
    summary += fmt::format(" values.csv also has {} from earlier runs, not shown here.",
                           counted(static_cast<int64_t>(earlier), "page"));
  }
  return html_page(kTitle, fmt::format("{}{}{}", kStyle, html_element("p", summary), fmt::join(shown, "")));
}

bool is_review_page(const std::filesystem::path& file) {
  std::string start(512, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start.find(html_element("title", kTitle)) != start.npos;
}

bool reviews_any_of(const std::filesystem::path& file, const std::set<std::string>& names) {
  if (!is_review_page(file)) return false;
  std::set<std::string> escaped;
  for (const std::string& name : names) escaped.insert(escape_html(name));
  std::ifstream html(file, std::ios::binary);
  for (std::string before, part; std::getline(html, part, '"'); before.swap(part)) {
    if (before == " data-page=" && escaped.contains(part)) return true;
  }
  return false;
}

}  // namespace inkmend
