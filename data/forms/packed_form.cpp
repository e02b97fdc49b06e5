// A form as JSON. Its pictures are zlib streams of their rows, in base64.
#include <glib.h>
#include <libdeflate.h>

#include <algorithm>
#include <climits>
#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

#include "data/files/deflate.h"
#include "data/forms/form_limits.h"

namespace inkmend {
namespace {

using Json = nlohmann::json;

constexpr int kVersion = 1;
constexpr std::string_view kFormat = "inkmend form";

void require(bool holds, const char* fault) {
  if (!holds) throw std::runtime_error(fault);
}

// Converting a fraction or a larger number would change it in silence.
int whole(const Json& number) {
  require(number.is_number_unsigned() && number.get<uint64_t>() <= INT_MAX, "a number is out of range");
  return number.get<int>();
}

// Parsed, a value takes about a hundred bytes, however short it is. Each follows one of these marks.
Json parse_bounded(std::string_view text) {
  constexpr int kMaxValues = 200 * kMaxFormFields;
  const auto is_mark = [](char c) { return c == '[' || c == '{' || c == ',' || c == ':'; };
  require(std::count_if(text.begin(), text.end(), is_mark) <= kMaxValues, "it has more values than any form");
  return Json::parse(text, nullptr, /*allow_exceptions=*/false);
}

std::string pack_picture(const cv::Mat& picture) {
  const std::string stream = deflate_quickly(picture);
  g_autofree char* text = g_base64_encode(reinterpret_cast<const guchar*>(stream.data()), stream.size());
  return text;
}

cv::Mat unpack_picture(const Json& text, cv::Size size) {
  gsize length = 0;
  g_autofree guchar* stream = g_base64_decode(text.get_ref<const std::string&>().c_str(), &length);
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  cv::Mat picture(size, CV_8U);
  require(libdeflate_zlib_decompress(inflater.get(), stream, length, picture.data, picture.total(), nullptr) ==
              LIBDEFLATE_SUCCESS,
          "a picture does not match its size or checksum");
  return picture;
}

template <class Enum>
Enum value_named(const Json& name, const std::array<std::string_view, 3>& names) {
  const auto found = std::find(names.begin(), names.end(), name.get<std::string>());
  require(found != names.end(), "a field has an unknown kind or alignment");
  return static_cast<Enum>(found - names.begin());
}

Json pack_field(const Field& field) {
  return {{"name", field.name},
          {"kind", kFieldKindNames[static_cast<int>(field.kind)]},
          {"box", std::array{field.box.x, field.box.y, field.box.width, field.box.height}},
          {"label", field.label},
          {"holds", field.holds},
          {"max_length", field.max_length},
          {"multiline", field.multiline},
          {"align", kJustificationNames[static_cast<int>(field.justification)]},
          {"group", field.group},
          {"scored", field.scored}};
}

Field unpack_field(const Json& packed, cv::Size page) {
  const Json& box = packed.at("box");
  const int x = whole(box.at(0)), y = whole(box.at(1)), width = whole(box.at(2)), height = whole(box.at(3));
  require(width > 0 && height > 0 && width <= page.width - x && height <= page.height - y,
          "a field is not on its page");
  Field field{.name = packed.at("name"),
              .kind = value_named<FieldKind>(packed.at("kind"), kFieldKindNames),
              .box = {x, y, width, height},
              .label = packed.at("label"),
              .holds = packed.at("holds"),
              .max_length = whole(packed.at("max_length")),
              .multiline = packed.at("multiline"),
              .justification = value_named<Justification>(packed.at("align"), kJustificationNames),
              .group = packed.at("group"),
              .scored = packed.at("scored")};
  require(field.max_length >= (field.kind == FieldKind::kComb ? 1 : 0) && field.max_length <= kMaxFieldLength,
          "a field has an impossible length");
  return field;
}

Form unpack_current(const Json& packed) {
  Form form{packed.at("name"), packed.at("dpi"), {}};
  require(form.dpi >= kLeastFormDpi && form.dpi <= kMaxFormDpi, "its dpi is out of range");
  const Json& pages = packed.at("pages");
  require(!pages.empty() && pages.size() <= kMaxFormPages, "it has no pages, or too many");
  PixelBudget budget;
  size_t fields = 0;
  for (const Json& entry : pages) {
    const cv::Size size(whole(entry.at("width")), whole(entry.at("height")));
    require(!size.empty(), "a page has no pixels");
    budget.add_page(size);
    FormPage& page = form.pages.emplace_back();
    page.blank = unpack_picture(entry.at("blank"), size);
    page.mask = unpack_picture(entry.at("mask"), size);
    require((fields += entry.at("fields").size()) <= kMaxFormFields, "it has too many fields");
    for (const Json& field : entry.at("fields")) page.fields.push_back(unpack_field(field, size));
  }
  return form;
}

}  // namespace

std::string pack_form(const Form& form) {
  Json pages = Json::array();
  for (const FormPage& page : form.pages) {
    Json fields = Json::array();
    for (const Field& field : page.fields) fields.push_back(pack_field(field));
    pages.push_back({{"width", page.blank.cols},
                     {"height", page.blank.rows},
                     {"blank", pack_picture(page.blank)},
                     {"mask", pack_picture(page.mask)},
                     {"fields", std::move(fields)}});
  }
  return Json{
      {"format", kFormat}, {"version", kVersion}, {"name", form.name}, {"dpi", form.dpi}, {"pages", std::move(pages)}}
      .dump();
}

Form unpack_form(std::string_view packed) {
  int version = 0;
  try {
    const Json json = parse_bounded(packed);
    require(json.is_object() && json.value("format", "") == kFormat, "it is cut short, or is not a form");
    version = whole(json.at("version"));
    require(version >= 1, "it has no version");
    if (version <= kVersion) return unpack_current(json);
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("the stored form is damaged ({}); copy or make the file again", error.what()));
  }
  throw std::runtime_error(fmt::format(
      "the stored form was written in format {} by a newer inkmend, and this one reads format {}; upgrade inkmend",
      version, kVersion));
}

}  // namespace inkmend
