#include "data/pages/searchable_pdf.h"

#include <fmt/core.h>

#include <fstream>
#include <list>
#include <qpdf/Pl_OStream.hh>

#include "data/files/atomic_file.h"
#include "data/files/deflate.h"
#include "data/forms/qpdf.h"
#include "data/pages/pdf_document.h"

namespace inkmend {
namespace {

using Object = QPDFObjectHandle;

// A comment after the header. An editor drops it, or appends to the file, which leaves /Prev in the trailer.
constexpr const char* kMark = "% inkmend restore\n";

Object image_of(QPDF& pdf, const cv::Mat& shape, const std::function<cv::Mat()>& pixels) {
  Object image = pdf.newStream();
  image.replaceDict(Object::parse(
      fmt::format("<< /Type /XObject /Subtype /Image /Width {} /Height {} /BitsPerComponent 8 /ColorSpace /Device{} >>",
                  shape.cols, shape.rows, shape.channels() == 1 ? "Gray" : "RGB")));
  image.replaceStreamData(
      [pixels](Pipeline* out) {
        *out << deflate_quickly(pixels());
        out->finish();
      },
      Object::newName("/FlateDecode"), Object::newNull());
  return image;
}

}  // namespace

void write_searchable_pdf(const std::filesystem::path& path, std::span<const std::string> text_layers,
                          const std::function<Page(size_t index)>& page_at) {
  std::list<QPDF> layers;  // which must outlive what is copied from them
  QPDF pdf;
  pdf.emptyPDF();
  for (size_t i = 0; i < text_layers.size(); ++i) {
    QPDF& layer = layers.emplace_back();
    layer.processMemoryFile(path.c_str(), text_layers[i].data(), text_layers[i].size());
    QPDFPageDocumentHelper(pdf).addPage(layer.getAllPages().at(0), false);
    Object sheet = pdf.getAllPages().back();
    const Object::Rectangle text = sheet.getKey("/MediaBox").getArrayAsRectangle();

    const Page page = page_at(i);
    const cv::Size2d size = cv::Size2d(page.pixels.size()) * (kPointsPerInch / page.dpi);
    sheet.replaceKey("/MediaBox", Object::parse(fmt::format("[0 0 {:.4f} {:.4f}]", size.width, size.height)));
    const Object image = image_of(pdf, page.pixels, [&page_at, i] { return page_at(i).pixels; });
    sheet.getKey("/Resources").replaceKey("/XObject", Object::newDictionary({{"/Page", image}}));
    sheet.addPageContents(
        pdf.newStream(fmt::format("q {:.4f} 0 0 {:.4f} 0 0 cm /Page Do Q {:.6f} 0 0 {:.6f} 0 0 cm\n", size.width,
                                  size.height, size.width / text.urx, size.height / text.ury)),
        /*first=*/true);
  }
  write_file_by_stream(path, [&](std::ostream& stream) {
    Pl_OStream out("pdf", stream);
    QPDFWriter writer(pdf);
    writer.setOutputPipeline(&out);
    writer.setExtraHeaderText(kMark);
    writer.setDeterministicID(true);
    writer.setStreamDataMode(qpdf_s_preserve);
    writer.write();
  });
}

bool is_own_searchable_pdf(const std::filesystem::path& path) {
  std::string start(64, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  if (start.find(kMark) == start.npos) return false;
  try {
    QPDF pdf;
    pdf.setAttemptRecovery(false);
    pdf.processFile(path.c_str());
    return !pdf.getTrailer().hasKey("/Prev");
  } catch (const std::runtime_error&) {
    return false;
  }
}

}  // namespace inkmend
