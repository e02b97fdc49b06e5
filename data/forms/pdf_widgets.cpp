#include "data/forms/pdf_widgets.h"

#include <algorithm>
#include <map>
#include <set>

#include "data/forms/form_limits.h"
#include "data/forms/pdf_emptying.h"
#include "data/forms/qpdf.h"
#include "data/pages/decoder.h"

namespace inkmend {
namespace {

using Object = QPDFObjectHandle;
using Widget = QPDFFormFieldObjectHelper;

cv::Rect2d rectangle_of(Object array) {
  const Object::Rectangle r = array.getArrayAsRectangle();
  return {cv::Point2d(r.llx, r.lly), cv::Point2d(r.urx, r.ury)};
}

// From the page's own coordinates to points from the top left of what is shown.
class PageView {
 public:
  explicit PageView(QPDFPageObjectHelper& page)
      : shown_(rectangle_of(page.getCropBox()) & rectangle_of(page.getMediaBox())),
        quarter_turns_((integer_or_zero(page.getAttribute("/Rotate", false)) / 90 % 4 + 4) % 4) {
    if (shown_.empty()) shown_ = {0, 0, 612, 792};  // as viewers have it
  }

  cv::Rect2d place(Object widget) const {
    cv::Rect2d box = rectangle_of(widget.getKey("/Rect")) & shown_;
    box = {box.x - shown_.x, shown_.br().y - box.br().y, box.width, box.height};
    cv::Size2d page = shown_.size();
    for (int turn = 0; turn < quarter_turns_; ++turn) {
      box = {page.height - box.br().y, box.x, box.height, box.width};
      std::swap(page.width, page.height);
    }
    return box;
  }

 private:
  cv::Rect2d shown_;
  int quarter_turns_;
};

// Whether the widget is one that shows a value, at a size that can hold any.
bool shows_value(Widget& widget, cv::Rect2d box) {
  return !widget.getFieldType().empty() && !widget.isPushbutton() &&
         !(integer_or_zero(widget.getObjectHandle().getKey("/F")) & an_hidden) &&
         std::min(box.width, box.height) >= kLeastFieldPoints;
}

bool is_read_only(Widget& widget) { return widget.getFlags() & ff_all_read_only; }

// An empty read-only field, or one with a script that calculates it, is filled in by the viewer.
bool is_constant(Widget& widget) {
  Object value = widget.getValue();
  const bool has_value = value.isName() ? value.getName() != "/Off" : !widget.getValueAsString().empty();
  return is_read_only(widget) && has_value && widget.getInheritableFieldValue("/AA").getKeyIfDict("/C").isNull();
}

Field field_of(Widget& widget) {
  Field field{.name = widget.getFullyQualifiedName(), .label = widget.getInheritableFieldValueAsString("/TU")};
  if (widget.getFieldType() == "/Btn") {
    field.kind = FieldKind::kCheck;
    return field;
  }
  const int quadding = widget.getQuadding();
  if (quadding == 1 || quadding == 2) field.justification = static_cast<Justification>(quadding);
  if (!widget.isText()) return field;
  const int length = integer_or_zero(widget.getInheritableFieldValue("/MaxLen"));
  field.max_length = length > 0 && length <= kMaxFieldLength ? length : 0;
  field.multiline = widget.getFlags() & ff_tx_multiline;
  if ((widget.getFlags() & ff_tx_comb) && field.max_length > 0 && !field.multiline) field.kind = FieldKind::kComb;
  return field;
}

std::string state_when_ticked(Object widget) {
  Object states = widget.getKey("/AP").getKeyIfDict("/N");
  if (!states.isDictionary()) return {};
  for (const std::string& state : states.getKeys()) {
    if (state != "/Off") return state;
  }
  return {};
}

std::string without_index(const std::string& name) {
  return name.ends_with(']') ? name.substr(0, name.rfind('[')) : name;
}

// Boxes exclude each other if they share a name, but for an index as in "status[2]", and a tick means something else in
// each. Layout programs spread such boxes over several parents, so the name's last part is tried as well.
void group_check_boxes(PlacedFields& fields, const std::vector<std::string>& states) {
  for (const bool by_last_part : {false, true}) {
    std::map<std::string, std::vector<size_t>> namesakes;
    for (size_t i = 0; i < fields.size(); ++i) {
      const std::string& name = fields[i].field.name;
      if (fields[i].field.kind != FieldKind::kCheck || (by_last_part && !name.ends_with(']'))) continue;
      namesakes[without_index(by_last_part ? name.substr(name.rfind('.') + 1) : name)].push_back(i);
    }
    for (const auto& [name, boxes] : namesakes) {
      std::set<std::string> meanings;
      for (const size_t box : boxes) meanings.insert(states[box]);
      if (meanings.size() < 2 || (by_last_part && meanings.size() < boxes.size())) continue;
      for (const size_t box : boxes) fields[box].field.group = without_index(fields[boxes[0]].field.name);
    }
  }
}

struct PlacedWidget {
  Widget widget;
  size_t page;
  cv::Rect2d points;
};

std::vector<PlacedWidget> find_widgets(std::vector<QPDFPageObjectHelper>& pages) {
  std::vector<PlacedWidget> found;
  // Programs that save a form often leave /AcroForm incomplete, so the pages are asked.
  for (size_t page = 0; page < pages.size(); ++page) {
    const PageView view(pages[page]);
    for (auto& annotation : pages[page].getAnnotations("/Widget")) {
      Widget widget(annotation.getObjectHandle());
      const cv::Rect2d points = view.place(widget.getObjectHandle());
      if (shows_value(widget, points)) found.push_back({widget, page, points});
      require_at_most(found.size(), kMaxFormFields, "fields");
    }
  }
  // Where nothing can be edited, the form was filled in and then locked.
  if (!std::all_of(found.begin(), found.end(), [](PlacedWidget& w) { return is_read_only(w.widget); })) {
    std::erase_if(found, [](PlacedWidget& w) { return is_constant(w.widget); });
  }
  return found;
}

EmptiedPdf take_apart(QPDF& pdf) {
  std::vector<QPDFPageObjectHelper> pages = QPDFPageDocumentHelper(pdf).getAllPages();
  std::vector<PlacedWidget> widgets = find_widgets(pages);
  if (widgets.empty() && pdf.getRoot().getKey("/NeedsRendering").unparseResolved() == "true") {
    throw std::runtime_error(
        "it is a dynamic XFA form, which only Adobe Reader lays out; print it to a PDF from there");
  }
  std::vector<PlacedFields> fields(pages.size());
  std::vector<std::vector<std::string>> states(pages.size());
  for (PlacedWidget& found : widgets) {
    fields[found.page].push_back({field_of(found.widget), found.points});
    states[found.page].push_back(state_when_ticked(found.widget.getObjectHandle()));
    erase_value(found.widget);
  }
  for (size_t page = 0; page < pages.size(); ++page) {
    group_check_boxes(fields[page], states[page]);
    keep_printed_widgets(pages[page]);
  }
  show_printed_layers(pdf);
  return {saved_pdf(pdf), std::move(fields)};
}

}  // namespace

EmptiedPdf take_out_fields(std::string_view pdf) {
  try {
    QPDF document;
    document.setSuppressWarnings(true);
    document.processMemoryFile("PDF", pdf.data(), pdf.size());
    return take_apart(document);
  } catch (const QPDFExc& error) {
    fail_as_damaged(error.getMessageDetail());
  }
}

}  // namespace inkmend
