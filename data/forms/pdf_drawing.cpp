#include "data/forms/pdf_drawing.h"

#include <fmt/core.h>

#include <map>

#include "data/forms/qpdf.h"

namespace inkmend {
namespace {

using Object = QPDFObjectHandle;

std::string pdf_text(const std::string& utf8) { return Object::newUnicodeString(utf8).unparse(); }

std::string font_named(const char* name) {
  return fmt::format("<< /Type /Font /Subtype /Type1 /BaseFont /{} /Encoding /WinAnsiEncoding >>", name);
}

// The keys that say what the field takes. The widgets draw nothing until they are filled in.
std::string text_field_keys(const Field& field) {
  const int flags = (field.kind == FieldKind::kComb ? ff_tx_comb : 0) | (field.multiline ? ff_tx_multiline : 0);
  return fmt::format("/FT /Tx /Ff {} /Q {} /DA (/Helv 9.5 Tf 0 g) {}", flags, static_cast<int>(field.justification),
                     field.max_length > 0 ? fmt::format("/MaxLen {}", field.max_length) : "");
}

std::string check_box_keys(QPDF& pdf, const Field& field) {
  const auto appearance = [&](const std::string& drawing) {
    Object stream = pdf.newStream(drawing);
    stream.getDict().replaceKey("/Subtype", Object::newName("/Form"));
    stream.getDict().replaceKey("/BBox", Object::parse("[0 0 8 8]"));
    return stream.unparse();
  };
  const std::string off = appearance(""), on = appearance("1 1 m 7 7 l 1 7 m 7 1 l S");
  return fmt::format("/FT /Btn /AS /Off /AP << /N << /Off {} /{} {} >> >>", off, field.name, on);
}

}  // namespace

std::string PdfDrawing::path_of(const cv::Rect2d& box) const {
  return fmt::format("{:.2f} {:.2f} {:.2f} {:.2f} re", box.x, page_.height - box.br().y, box.width, box.height);
}

void PdfDrawing::fill(const cv::Rect2d& box, double grey) {
  content_ += fmt::format("{} g {} f\n", grey, path_of(box));
}

void PdfDrawing::outline(const cv::Rect2d& box, double width) {
  content_ += fmt::format("{} w {} S\n", width, path_of(box));
}

void PdfDrawing::line(cv::Point2d from, cv::Point2d to, double width) {
  content_ += fmt::format("{} w {:.2f} {:.2f} m {:.2f} {:.2f} l S\n", width, from.x, page_.height - from.y, to.x,
                          page_.height - to.y);
}

void PdfDrawing::write(cv::Point2d baseline, const std::string& utf8, const Lettering& lettering) {
  content_ += fmt::format("BT {} g /{} {} Tf {:.2f} {:.2f} Td {} Tj ET\n", lettering.grey,
                          lettering.bold ? "HeBo" : "Helv", lettering.size, baseline.x, page_.height - baseline.y,
                          Object::newString(QUtil::utf8_to_win_ansi(utf8)).unparse());
}

std::string PdfDrawing::pdf(const std::string& title) const {
  QPDF pdf;
  pdf.emptyPDF();
  const auto add = [&](const std::string& keys) {
    return pdf.makeIndirectObject(Object::parse(&pdf, "<<" + keys + ">>"));
  };

  Object widgets = Object::newArray(), roots = Object::newArray();
  std::map<std::string, Object> groups;
  for (const auto& [field, box] : fields_) {
    Object widget =
        add(fmt::format("/Type /Annot /Subtype /Widget /F 4 /Rect [{:.2f} {:.2f} {:.2f} {:.2f}] /TU {} {}", box.x,
                        page_.height - box.br().y, box.br().x, page_.height - box.y, pdf_text(field.label),
                        field.kind == FieldKind::kCheck ? check_box_keys(pdf, field) : text_field_keys(field)));
    widgets.appendItem(widget);
    if (field.group.empty()) {
      widget.replaceKey("/T", Object::newUnicodeString(field.name));
      roots.appendItem(widget);
      continue;
    }
    if (!groups.contains(field.group)) {
      groups[field.group] = add(fmt::format("/FT /Btn /Ff {} /T {} /Kids []", +ff_btn_radio, pdf_text(field.group)));
      roots.appendItem(groups[field.group]);
    }
    groups[field.group].getKey("/Kids").appendItem(widget);
    widget.replaceKey("/Parent", groups[field.group]);
  }

  const std::string resources =
      add(fmt::format("/Font << /Helv {} /HeBo {} >>", font_named("Helvetica"), font_named("Helvetica-Bold")))
          .unparse();
  QPDFPageDocumentHelper(pdf).addPage(
      add(fmt::format("/Type /Page /MediaBox [0 0 {} {}] /Resources {} /Contents {} /Annots {}", page_.width,
                      page_.height, resources, pdf.newStream(content_).unparse(), widgets.unparse())),
      false);
  pdf.getRoot().replaceKey("/AcroForm", add(fmt::format("/Fields {} /DR {}", roots.unparse(), resources)));
  pdf.getTrailer().replaceKey("/Info", add("/Title " + pdf_text(title)));
  return saved_pdf(pdf);
}

}  // namespace inkmend
