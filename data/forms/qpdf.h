// The parts of qpdf that inkmend uses.
#pragma once

#include <qpdf/DLL.h>

// Clang, and so clang-tidy, cannot read this version's JSON.hh as C++20. Nothing here needs more than the name.
#if defined(__clang__) && QPDF_MAJOR_VERSION == 11 && QPDF_MINOR_VERSION <= 3
#define JSON_HH
class JSON;
#endif

#include <qpdf/Pl_String.hh>
#include <qpdf/QPDF.hh>
#include <qpdf/QPDFFormFieldObjectHelper.hh>
#include <qpdf/QPDFPageDocumentHelper.hh>
#include <qpdf/QPDFWriter.hh>
#include <qpdf/QUtil.hh>

namespace inkmend {

inline int integer_or_zero(QPDFObjectHandle value) { return value.isInteger() ? value.getIntValueAsInt() : 0; }

// Unencrypted, and the same for the same document.
inline std::string saved_pdf(QPDF& pdf) {
  std::string bytes;
  Pl_String sink("PDF", nullptr, bytes);
  QPDFWriter writer(pdf);
  writer.setOutputPipeline(&sink);
  writer.setPreserveEncryption(false);
  writer.setStreamDataMode(qpdf_s_preserve);
  writer.setStaticID(true);
  writer.write();
  return bytes;
}

}  // namespace inkmend
