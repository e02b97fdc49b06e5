#include "experiments/report/csv.h"

#include <fmt/core.h>

#include <cmath>

#include "experiments/report/text.h"

namespace inkmend {

CsvCell::CsvCell(std::string_view text) {
  if (text.find_first_of("=+-@\t\r") == 0) field_ += '\'';
  for (const char letter : printable(text)) field_.append(letter == '"' ? 2 : 1, letter);
  // Spreadsheets in many countries split at semicolons.
  if (field_.find_first_of(",;\"\t\r\n") != std::string::npos) field_ = '"' + field_ + '"';
}

CsvCell::CsvCell(double number) : field_(std::isfinite(number) ? fmt::format("{}", number) : "") {}

std::string to_csv(const std::vector<CsvRow>& rows) {
  std::string csv;
  for (const CsvRow& row : rows) {
    for (const CsvCell& cell : row) csv += (&cell == &row.front() ? "" : ",") + cell.field();
    csv += "\r\n";
  }
  return csv;
}

}  // namespace inkmend
