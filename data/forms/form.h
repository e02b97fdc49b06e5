// A blank form in canonical space: what is printed on each page, and where people write.
#pragma once

#include <cstdint>
#include <filesystem>
#include <opencv2/core/mat.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace inkmend {

// The levels of a master mask.
inline constexpr uint8_t kBackground = 0, kStructure = 127, kEditable = 255;

enum class FieldKind { kText, kComb, kCheck };
enum class Justification { kLeft, kCentre, kRight };

struct Field {
  std::string name;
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

// The form as UTF-8 JSON, pictures included, which is how datasets and model files carry it.
std::string pack_form(const Form& form);
Form unpack_form(std::string_view packed);

// RGB: the blank, with structure and fields tinted.
cv::Mat picture_of_mask(const FormPage& page);

}  // namespace inkmend
