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
