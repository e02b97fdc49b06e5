// CSV by RFC 4180, in UTF-8, that is safe to open in a spreadsheet.
#pragma once
#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace inkmend {

class CsvCell {
 public:
  CsvCell() = default;
  // Text that a spreadsheet would take for a formula gets an apostrophe in front.
  CsvCell(std::string_view text);
  CsvCell(const std::string& text) : CsvCell(std::string_view(text)) {}
  CsvCell(const char* text) : CsvCell(std::string_view(text)) {}
  // With the digits that read back as the same number. One that is absent or not finite leaves the cell empty.
  CsvCell(double number);
  CsvCell(std::optional<double> number) : CsvCell(number ? CsvCell(*number) : CsvCell()) {}
  template <std::integral Whole>
  CsvCell(Whole number) : field_(std::to_string(number)) {}

  const std::string& field() const { return field_; }

 private:
  std::string field_;
};

using CsvRow = std::vector<CsvCell>;

// to_csv({{"page", "psnr"}, {name, 31.5}})
std::string to_csv(const std::vector<CsvRow>& rows);

}  // namespace inkmend
