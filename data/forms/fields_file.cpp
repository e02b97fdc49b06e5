#include "data/forms/fields_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "data/pages/decoder.h"
#include "data/pages/pdf_document.h"
#include "data/text/unicode.h"
#include "data/yaml_document.h"

namespace inkmend {
namespace {

using Words = std::span<const std::string_view>;

constexpr size_t kLongestText = 500;
constexpr std::string_view kFileKeys[] = {"unit", "image_dpi", "fields"};
constexpr std::string_view kFieldKeys[] = {"name",  "page",      "box",   "kind",  "holds",
                                           "cells", "multiline", "align", "group", "scored"};
constexpr std::string_view kUnits[] = {"mm", "in", "pt", "px"};

// A YAML map whose keys are all known, and each given once.
class Entries {
 public:
  Entries(std::string_view file, const YAML::Node& map, Words keys) : file_(file), line_(line_of(map)) {
    if (!map.IsMap()) refuse_line(line_, fmt::format("expected keys and values (known: {})", fmt::join(keys, ", ")));
    for (const auto& pair : map) {
      const std::string& key = pair.first.Scalar();
      const int line = line_of(pair.first);
      if (std::find(keys.begin(), keys.end(), key) == keys.end()) {
        refuse_line(line, fmt::format("unknown key \"{}\" (known: {})", key, fmt::join(keys, ", ")));
      }
      const auto [first, is_new] = entries_.emplace(key, Entry{pair.second, line});
      if (!is_new) refuse_line(line, fmt::format("{} is given on line {} too; keep one", key, first->second.line));
    }
  }

  int line() const { return line_; }
  bool has(const std::string& key) const { return entries_.contains(key); }

  [[noreturn]] void refuse(const std::string& key, std::string_view reason) const {
    refuse_line(has(key) ? entries_.at(key).line : line_, fmt::format("{} {}", key, reason));
  }

  const YAML::Node& value(const std::string& key) const {
    if (!has(key)) refuse(key, "is missing");
    return entries_.at(key).value;
  }

  std::string text(const std::string& key) const {
    const std::string& found = value(key).Scalar();
    if (found.empty() || found.size() > kLongestText) refuse(key, "must be a word or a few");
    if (!is_utf8(found)) refuse(key, "is not UTF-8 text; save the file as UTF-8");
    return found;
  }

  size_t choice(const std::string& key, Words words) const {
    const auto found = std::find(words.begin(), words.end(), value(key).Scalar());
    if (found == words.end()) refuse(key, fmt::format("must be one of {}", fmt::join(words, ", ")));
    return found - words.begin();
  }

  bool flag(const std::string& key) const {
    bool on = false;
    if (has(key) && !YAML::convert<bool>::decode(value(key), on)) refuse(key, "must be true or false");
    return on;
  }

  int count(const std::string& key, size_t most) const {
    const auto number = value(key).as<double>(0);  // as an int, 010 would be 8
    if (number != std::floor(number) || number < 1 || number > static_cast<double>(most)) {
      refuse(key, fmt::format("must be a whole number from 1 to {}", most));
    }
    return static_cast<int>(number);
  }

 private:
  struct Entry {
    YAML::Node value;
    int line;
  };

  static int line_of(const YAML::Node& node) { return std::max(0, node.Mark().line) + 1; }

  [[noreturn]] void refuse_line(int line, std::string_view reason) const {
    throw std::runtime_error(fmt::format("{}:{}: {}", file_, line, reason));
  }

  std::string_view file_;
  int line_;
  std::map<std::string, Entry> entries_;
};

Field field_of(const Entries& entry) {
  Field field{.name = entry.text("name"), .multiline = entry.flag("multiline"), .scored = entry.flag("scored")};
  if (entry.has("cells")) {
    field.kind = FieldKind::kComb;
    field.max_length = entry.count("cells", kMaxFieldLength);
  }
  if (entry.has("kind")) field.kind = static_cast<FieldKind>(entry.choice("kind", kFieldKindNames));
  if (entry.has("holds")) field.holds = kKindsOfValue[entry.choice("holds", kKindsOfValue)];
  if (entry.has("align")) field.justification = static_cast<Justification>(entry.choice("align", kJustificationNames));
  if (entry.has("group")) field.group = entry.text("group");

  const auto allow = [&](const char* key, bool allowed) {
    if (allowed || !entry.has(key)) return;
    entry.refuse(key,
                 fmt::format("does not go with kind {}; remove it", kFieldKindNames[static_cast<int>(field.kind)]));
  };
  allow("cells", field.kind == FieldKind::kComb);
  allow("multiline", field.kind == FieldKind::kText);
  allow("group", field.kind == FieldKind::kCheck);
  for (const char* key : {"holds", "align", "scored"}) allow(key, field.kind != FieldKind::kCheck);
  if (field.kind == FieldKind::kComb && !entry.has("cells")) entry.refuse("cells", "is missing; a comb needs it");
  return field;
}

cv::Rect2d points_of(const Entries& entry, const PageMeasures& page, size_t unit) {
  const YAML::Node& list = entry.value("box");
  std::array<double, 4> box{NAN, NAN, NAN, NAN};
  if (list.IsSequence() && list.size() == box.size()) {
    for (size_t i = 0; i < box.size(); ++i) box[i] = list[i].as<double>(NAN);
  }
  const auto [left, top, width, height] = box;
  if (!std::isfinite(left + top + width + height)) {
    entry.refuse("box", "must be four numbers: [left, top, width, height]");
  }

  const double units_per_inch[] = {25.4, 1, kPointsPerInch, page.image_dpi};
  const double scale = kPointsPerInch / units_per_inch[unit];
  const cv::Rect2d points(left * scale, top * scale, width * scale, height * scale);
  if (std::min(points.width, points.height) < kLeastFieldPoints) {
    entry.refuse("box", fmt::format("is too small to write in; it is [left, top, width, height] in {}", kUnits[unit]));
  }
  constexpr double kRounding = 1;
  if (left < 0 || top < 0 || points.br().x > page.points.width + kRounding ||
      points.br().y > page.points.height + kRounding) {
    entry.refuse("box", fmt::format("leaves the page of {:.5g} x {:.5g} {}; it is [left, top, width, height]",
                                    page.points.width / scale, page.points.height / scale, kUnits[unit]));
  }
  return points;
}

MappedFile mapped(const std::filesystem::path& path) {
  try {
    return MappedFile(path);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("cannot read {}: {}", path.string(), error.what()));
  }
}

}  // namespace

FieldsFile::FieldsFile(const std::filesystem::path& path)
    : name_(path.string()), root_(std::make_shared<YAML::Node>(parse_yaml(mapped(path).bytes(), name_))) {}

double FieldsFile::image_dpi() const {
  const Entries file(name_, *root_, kFileKeys);
  return file.has("image_dpi") ? file.count("image_dpi", 9600) : 0;
}

std::vector<PlacedFields> FieldsFile::place_on(const std::vector<PageMeasures>& pages) const {
  const Entries file(name_, *root_, kFileKeys);
  const size_t unit = file.choice("unit", kUnits);
  if (pages[0].image_dpi == 0) {
    if (kUnits[unit] == "px") file.refuse("unit", "px is for images, and the blank is a PDF; use mm, in or pt");
    if (file.has("image_dpi")) file.refuse("image_dpi", "is for images, and the blank is a PDF; remove it");
  }
  const YAML::Node& list = file.value("fields");
  if (!list.IsSequence() || list.size() == 0 || list.size() > kMaxFormFields) {
    file.refuse("fields", fmt::format("must be a list of 1 to {} fields", kMaxFormFields));
  }

  std::vector<PlacedFields> placed(pages.size());
  std::map<std::string, int> lines;
  for (const YAML::Node& item : list) {
    const Entries entry(name_, item, kFieldKeys);
    const Field field = field_of(entry);
    const auto [first, is_new] = lines.emplace(field.name, entry.line());
    if (!is_new) entry.refuse("name", fmt::format("{} is used on line {} too; change one", field.name, first->second));
    const int page = entry.has("page") ? entry.count("page", pages.size()) - 1 : 0;
    placed[page].push_back({field, points_of(entry, pages[page], unit)});
  }
  return placed;
}

}  // namespace inkmend
