// A blank form in canonical space: what is printed on each page, and where people write.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <opencv2/core/mat.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace inkmend {

// The levels of a master mask.
inline constexpr uint8_t kBackground = 0, kStructure = 127, kEditable = 255;

// A larger blank is refused. A3 at 400 dpi fits on a page, and 50 pages of US Letter at 200 dpi in a form.
inline constexpr int kMaxFormPages = 50, kMaxFormFields = 10'000, kMaxFieldLength = 1'000;
inline constexpr int64_t kMaxFormPagePixels = 32'000'000, kMaxFormPixels = 200'000'000;
inline constexpr double kLeastFormDpi = 50, kMaxFormDpi = 600;

// What Field::holds may say. A check digit is that of the identifier before it, a total that of the amounts before it.
inline constexpr auto kKindsOfValue = std::to_array<std::string_view>(
    {"document_type", "surname", "given_name", "full_name", "company", "trade_name", "identifier", "check_digit",
     "date",          "year",    "month",      "day",       "amount",  "total",      "address",    "city",
     "region",        "country", "postcode",   "phone",     "email",   "number",     "text"});

enum class FieldKind { kText, kComb, kCheck };
enum class Justification { kLeft, kCentre, kRight };
inline constexpr std::array<std::string_view, 3> kFieldKindNames{"text", "comb", "check"};
inline constexpr std::array<std::string_view, 3> kJustificationNames{"left", "centre", "right"};

struct Field {
  std::string name;  // no two of a form are the same
  FieldKind kind = FieldKind::kText;
  cv::Rect box{};       // inside the page
  std::string label{};  // what the form calls it, where the name says little
  std::string holds{};  // the kind of value to invent; empty to guess from the name, the label and the box
  int max_length = 0;   // in characters, and so the cells of a comb; 0 for no limit
  bool multiline = false;
  Justification justification = Justification::kLeft;
  std::string group{};  // of check boxes that exclude each other
  bool scored = false;  // by OCR; if no field of a page is, synthesis chooses

  bool operator==(const Field&) const = default;
};

struct FormPage {
  cv::Mat blank, mask;        // CV_8UC1, continuous, of one size
  std::vector<Field> fields;  // empty on a page of instructions, and where all unprinted paper is editable
};

struct Form {
  std::string name;  // for messages: the blank's file name
  double dpi = 0;
  std::vector<FormPage> pages;  // every page of the blank, in order
};

struct FormSource {
  std::filesystem::path blank{};   // a PDF or an image; empty for the project's own registration form
  std::filesystem::path fields{};  // a YAML file that names the fields, in place of the PDF's widgets
  double dpi = 200;
};

Form load_form(const FormSource& source);

// The project's own form as a fillable PDF: the same bytes every time.
std::string registration_form_pdf();

// The form as UTF-8 JSON, pictures included, which is how datasets and model files carry it.
std::string pack_form(const Form& form);
Form unpack_form(std::string_view packed);

// RGB: the blank, with structure and fields tinted.
cv::Mat picture_of_mask(const FormPage& page);

}  // namespace inkmend
