#include "data/forms/form.h"

#include <glib.h>

#include <algorithm>
#include <map>
#include <opencv2/imgproc.hpp>
#include <optional>
#include <set>
#include <utility>

#include "data/forms/field_labels.h"
#include "data/forms/fields_file.h"
#include "data/forms/form_limits.h"
#include "data/forms/master_mask.h"
#include "data/forms/pdf_widgets.h"
#include "data/forms/registration_form.h"
#include "data/pages/decoder.h"

namespace inkmend {
namespace {

constexpr double kLeastBelievedDpi = 100;  // programs write 72 or 96 when they do not know

// A blank's pages, and the fields that it names itself.
struct Sheets {
  std::vector<cv::Mat> pixels;
  std::vector<PageMeasures> measures;
  std::vector<PlacedFields> fields;
};

Sheets read_pdf(std::string_view bytes, double dpi) {
  const PdfDocument original(bytes);
  require_at_most(original.page_count(), kMaxFormPages, "pages");
  EmptiedPdf emptied = take_out_fields(bytes);
  const PdfDocument blank(emptied.bytes);
  if (blank.page_count() != original.page_count()) fail_as_damaged("pages are missing");

  const double scale = dpi / kPointsPerInch;
  PixelBudget budget;
  for (int page = 0; page < blank.page_count(); ++page) budget.add_page(blank.points(page) * scale);
  Sheets sheets{{}, {}, std::move(emptied.pages)};
  for (int page = 0; page < blank.page_count(); ++page) {
    sheets.pixels.push_back(blank.render(page, {{scale, scale}}, /*grey=*/true));
    sheets.measures.push_back({blank.points(page)});
    if (!sheets.fields[page].empty()) label_from_print(sheets.fields[page], blank.characters(page));
  }
  return sheets;
}

// The resolution at which the image is a sheet of the usual paper of its shape, or else 11 inches long.
double dpi_of_usual_paper(cv::Size pixels) {
  const double shorter = std::min(pixels.width, pixels.height), longer = std::max(pixels.width, pixels.height);
  for (const cv::Size2d& inches : {cv::Size2d(8.5, 11), {210 / 25.4, 297 / 25.4}, {8.5, 14}}) {
    if (std::abs(shorter / longer / inches.aspectRatio() - 1) < 0.04) return longer / inches.height;
  }
  return longer / 11;
}

Sheets read_image(const Decoder& file, double given_dpi, double dpi) {
  require_at_most(file.page_count(), kMaxFormPages, "pages");
  Sheets sheets{{}, {}, std::vector<PlacedFields>(file.page_count())};
  PixelBudget budget;
  for (int index = 0; index < file.page_count(); ++index) {
    Page page = file.read(index, /*grey=*/true);
    if (page.dpi < kLeastBelievedDpi) page.dpi = dpi_of_usual_paper(page.pixels.size());
    if (given_dpi > 0) page.dpi = given_dpi;
    const cv::Size2d inches = cv::Size2d(page.pixels.size()) / page.dpi;
    budget.add_page(inches * dpi);
    const cv::Size size(std::max(1, cvRound(inches.width * dpi)), std::max(1, cvRound(inches.height * dpi)));
    cv::resize(page.pixels, sheets.pixels.emplace_back(), size, 0, 0,
               dpi < page.dpi ? cv::INTER_AREA : cv::INTER_CUBIC);
    sheets.measures.push_back({inches * kPointsPerInch, page.dpi});
  }
  return sheets;
}

Sheets read_blank(const FormSource& source, double image_dpi) {
  if (source.blank.empty()) {
    Sheets sheets = read_pdf(registration_form_pdf(), source.dpi);
    describe_registration_fields(sheets.fields[0]);
    return sheets;
  }
  try {
    const MappedFile file(source.blank);
    if (file.bytes().empty()) throw std::runtime_error("it is empty; copy it again");
    if (is_pdf(file.bytes())) return read_pdf(file.bytes(), source.dpi);
    return read_image(*open_raster(file), image_dpi, source.dpi);
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("cannot read the blank {}: {}", source.blank.string(), error.what()));
  }
}

std::string valid_utf8(const std::string& text) {
  g_autofree char* valid = g_utf8_make_valid(text.c_str(), -1);
  return valid;
}

// Radio buttons, and a value that is shown twice, share one name in a PDF.
class UniqueNames {
 public:
  std::string like(const std::string& wanted) {
    const std::string stem = wanted.empty() ? "field" : wanted;
    std::string name = stem;
    while (!taken_.insert(name).second) name = fmt::format("{}#{}", stem, ++repeats_[stem] + 1);
    return name;
  }

 private:
  std::set<std::string> taken_;
  std::map<std::string, int> repeats_;
};

cv::Rect pixels_of(const cv::Rect2d& points, double dpi) {
  const double scale = dpi / kPointsPerInch;
  return {cv::Point(points.tl() * scale), cv::Point(points.br() * scale)};
}

}  // namespace

Form load_form(const FormSource& source) {
  if (!(source.dpi >= kLeastFormDpi && source.dpi <= kMaxFormDpi)) {
    throw std::runtime_error(
        fmt::format("a form's dpi must be from {} to {}, not {}", kLeastFormDpi, kMaxFormDpi, source.dpi));
  }
  std::optional<FieldsFile> named;
  if (!source.fields.empty()) named.emplace(source.fields);
  Sheets sheets = read_blank(source, named ? named->image_dpi() : 0);
  if (named) sheets.fields = named->place_on(sheets.measures);
  const bool is_flat = std::all_of(sheets.fields.begin(), sheets.fields.end(), std::mem_fn(&PlacedFields::empty));

  Form form{source.blank.empty() ? "registration-form.pdf" : valid_utf8(source.blank.filename()), source.dpi, {}};
  UniqueNames names;
  for (size_t index = 0; index < sheets.pixels.size(); ++index) {
    FormPage& page = form.pages.emplace_back();
    const PrintedPage print = find_print(std::exchange(sheets.pixels[index], {}), form.dpi);
    page.blank = print.blank;
    page.mask = cv::Mat(page.blank.size(), CV_8U, cv::Scalar(is_flat ? kEditable : kBackground));
    page.mask.setTo(kStructure, print.structure);
    for (auto& [field, points] : sheets.fields[index]) {
      field.box = pixels_of(points, form.dpi) & cv::Rect({}, page.blank.size());
      if (field.box.empty()) continue;
      field.name = names.like(valid_utf8(field.name));
      field.label = valid_utf8(field.label);
      field.group = valid_utf8(field.group);
      page.mask(field.box) = kEditable;
      page.fields.push_back(std::move(field));
    }
  }
  return form;
}

}  // namespace inkmend
