// The kinds of value that a field can hold.
#pragma once

#include "data/forms/form.h"

namespace inkmend {

// In the order of kKindsOfValue.
enum class Holds {
  kDocumentType,
  kSurname,
  kGivenName,
  kFullName,
  kCompany,
  kTradeName,
  kIdentifier,
  kCheckDigit,
  kDate,
  kYear,
  kMonth,
  kDay,
  kAmount,
  kTotal,
  kAddress,
  kCity,
  kRegion,
  kCountry,
  kPostcode,
  kPhone,
  kEmail,
  kNumber,
  kText,
  kAnything,  // nothing tells, so each document chooses
};
static_assert(static_cast<size_t>(Holds::kAnything) == kKindsOfValue.size());

// What `field.holds` says, where an unknown word is an error; else a guess from the name, the label and the shape.
Holds what_it_holds(const Field& field);

// In lower case and without accents.
std::string plain_letters(const std::string& text);

}  // namespace inkmend
