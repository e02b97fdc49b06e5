// Small fillable PDFs, written by hand, and a folder to load them from.
#pragma once

#include <fmt/format.h>

#include "data/forms/form.h"
#include "data/forms/qpdf.h"
#include "tests/support/page_checks.h"
#include "tests/support/scratch_folder.h"

namespace inkmend {

using Names = std::vector<std::string>;

inline constexpr double kDpi = 144;  // two pixels a point

inline std::string stream(const std::string& keys, const std::string& data) {
  return fmt::format("<< {} /Length {} >>\nstream\n{}\nendstream", keys, data.size(), data);
}

inline std::string appearance(const std::string& drawing) {
  return stream("/Subtype /Form /BBox [0 0 40 20] /Resources 4 0 R", drawing);
}

inline std::string widget(const std::string& name, const std::string& keys, const char* rect = "10 60 50 80") {
  const std::string title = name.empty() ? "" : "/T (" + name + ")";
  return fmt::format("<< /Subtype /Widget {} /Rect [{}] {} {} >>", title, rect, keys,
                     keys.find("/F ") == keys.npos ? "/F 4" : "");
}

// Numbered from 1, the catalog first. qpdf adds the cross-reference table.
inline std::string pdf_of_objects(const Names& objects) {
  std::string text = "%PDF-1.6\n";
  for (size_t i = 0; i < objects.size(); ++i) text += fmt::format("{} 0 obj\n{}\nendobj\n", i + 1, objects[i]);
  text += fmt::format("trailer\n<< /Root 1 0 R /Size {} >>\n", objects.size() + 1);
  QPDF pdf;
  pdf.setSuppressWarnings(true);
  pdf.processMemoryFile("", text.data(), text.size());
  return saved_pdf(pdf);
}

// A page of 200 x 100 points. Widgets are numbered from 10, and the other objects from 30.
struct Fillable {
  Names widgets{}, objects{};
  std::string drawing{}, page{}, catalog{};
  int empty_pages_after = 0;

  std::string bytes() const {
    std::string annotations, kids = "3 0 R";
    for (size_t i = 0; i < widgets.size(); ++i) annotations += fmt::format("{} 0 R ", 10 + i);
    for (int i = 0; i < empty_pages_after; ++i) kids += fmt::format(" {} 0 R", 50 + i);
    const std::string resources =
        "<< /Font << /Sans << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> "
        "/XObject << /Picture 6 0 R >> /Properties << /Screen 30 0 R /Paper 31 0 R >> >>";
    Names all = {"<< /Type /Catalog /Pages 2 0 R " + catalog + " >>",
                 fmt::format("<< /Type /Pages /Kids [{}] /Count {} /MediaBox [0 0 200 100] {} >>", kids,
                             1 + empty_pages_after, page),
                 "<< /Type /Page /Parent 2 0 R /Resources 4 0 R /Contents 5 0 R /Annots [" + annotations + "] >>",
                 resources,
                 stream("", drawing),
                 appearance("5 5 20 10 re f")};
    all.resize(9, "null");
    all.insert(all.end(), widgets.begin(), widgets.end());
    all.resize(29, "null");
    all.insert(all.end(), objects.begin(), objects.end());
    all.resize(49, "null");
    all.resize(49 + empty_pages_after, "<< /Type /Page /Parent 2 0 R >>");
    return pdf_of_objects(all);
  }
};

struct Blanks : ScratchFolder {
  std::filesystem::path save(const char* name, const std::string& bytes) const {
    std::ofstream(*this / name, std::ios::binary) << bytes;
    return *this / name;
  }
  Form load(const std::string& blank, const std::string& yaml = "") const {
    return load_form({save("año 1.pdf", blank), yaml.empty() ? "" : save("fields.yaml", yaml), kDpi});
  }
  FormPage first_page(const Fillable& pdf) const { return load(pdf.bytes()).pages.at(0); }

  std::string encrypted(const std::string& pdf, const char* password) const {
    QPDF document;
    document.processMemoryFile("", pdf.data(), pdf.size());
    QPDFWriter writer(document, (*this / "locked.pdf").c_str());
    writer.setR4EncryptionParametersInsecure(password, "owner", true, false, false, true, true, false, qpdf_r3p_full,
                                             true, true);
    writer.write();
    return bytes_of(*this / "locked.pdf");
  }
};

inline int count(const cv::Mat& pixels, int level) { return cv::countNonZero(pixels == level); }
inline bool all_are(const cv::Mat& pixels, int level) { return count(pixels, level) == pixels.size().area(); }

}  // namespace inkmend
