#include "data/forms/synthesis/record.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "data/text/unicode.h"

namespace inkmend {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* kFormat = "inkmend form record";
constexpr int kFormatVersion = 1;
constexpr double kFarthest = 100'000;  // pixels

struct NumberKey {
  const char* name;
  double Writing::*member;
  double least, most;
};

// Each is left out where it is 0.
constexpr NumberKey kNumberKeys[] = {
    {"size", &Writing::size, 0, 2000},      {"cell", &Writing::cell, 0, kFarthest},
    {"angle", &Writing::angle, -360, 360},  {"slant", &Writing::slant, -2, 2},
    {"tremor", &Writing::tremor, 0, 1},     {"thickening", &Writing::thickening, 0, 200},
    {"pen", &Writing::pen, 0, 200},         {"unevenness", &Writing::unevenness, 0, 1},
    {"pressure", &Writing::pressure, 0, 1}, {"grain", &Writing::grain, 0, 1},
    {"blue", &Writing::blue, 0, 255}};

double bounded(const Json& number, const char* name, double least, double most) {
  const auto value = number.get<double>();
  if (value >= least && value <= most) return value;
  throw std::runtime_error(fmt::format("{} is {}, but must be from {} to {}", name, value, least, most));
}

cv::Point2d point_from(const Json& pair) {
  return {bounded(pair.at(0), "x", -kFarthest, kFarthest), bounded(pair.at(1), "y", -kFarthest, kFarthest)};
}

Json json_of(const Writing& writing) {
  Json json{{"name", writing.name}, {"text", writing.text}};
  if (!writing.text.empty()) {
    json["font"] = writing.font;
    json["at"] = {writing.at.x, writing.at.y};
    json["justification"] = kJustificationNames.at(static_cast<size_t>(writing.justification));
  }
  for (const NumberKey& key : kNumberKeys) {
    if (writing.*key.member != 0) json[key.name] = writing.*key.member;
  }
  json["grey"] = writing.grey;
  json["seed"] = writing.seed;
  for (const Polyline& stroke : writing.strokes) {
    Json& points = json["strokes"].emplace_back();
    for (const cv::Point2d& point : stroke) points.push_back({point.x, point.y});
  }
  return json;
}

Writing writing_from(const Json& json) {
  Writing writing{.name = json.at("name"), .text = to_nfc(json.at("text")), .seed = json.at("seed")};
  writing.grey = static_cast<int>(bounded(json.at("grey"), "grey", 0, 255));
  for (const NumberKey& key : kNumberKeys) {
    if (json.contains(key.name)) writing.*key.member = bounded(json[key.name], key.name, key.least, key.most);
  }
  for (const Json& stroke : json.value("strokes", Json::array())) {
    Polyline& points = writing.strokes.emplace_back();
    for (const Json& point : stroke) points.push_back(point_from(point));
  }
  if (writing.text.empty()) return writing;
  writing.size = bounded(json.at("size"), "size", 0.01, kFarthest);
  writing.font = json.at("font");
  writing.at = point_from(json.at("at"));
  const auto* found =
      std::find(kJustificationNames.begin(), kJustificationNames.end(), json.at("justification").get<std::string>());
  if (found == kJustificationNames.end()) throw std::runtime_error("justification must be left, centre or right");
  writing.justification = static_cast<Justification>(found - kJustificationNames.begin());
  return writing;
}

DocumentRecord record_from(const Json& json) {
  if (!json.is_object() || json.value("format", "") != kFormat)
    throw std::runtime_error("it is not the record of a form");
  if (json.at("format_version") != kFormatVersion) {
    throw std::runtime_error(fmt::format("its format is version {}, and this inkmend reads {}",
                                         json["format_version"].dump(), kFormatVersion));
  }
  const Json& form = json.at("form");
  DocumentRecord record{
      .name = json.at("name"),
      .seed = json.at("seed"),
      .source = {form.at("blank").get<std::string>(), form.at("fields").get<std::string>(),
                 bounded(form.at("dpi"), "dpi", kLeastFormDpi, kMaxFormDpi)},
      .page = static_cast<int>(bounded(form.at("page"), "page", 1, kMaxFormPages)) - 1,
      .blank_crc32 = form.at("crc32"),
      .degradation = {json.at("degradation").get<std::map<std::string, double>>(), json.at("noise_seed")}};
  if (record.name.find('/') != std::string::npos) throw std::runtime_error("its name holds a slash");
  require_valid(record.degradation);
  for (const Json& value : json.at("values")) {
    const std::array<int, 4> box = value.at("box");
    record.values.push_back({{box[0], box[1], box[2], box[3]}, value.at("scored"), writing_from(value)});
  }
  for (const Json& mark : json.at("marks")) record.marks.push_back(writing_from(mark));
  return record;
}

std::string compact(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

// A line for each key, value and mark; indenting every number would make it ten times as long.
std::string laid_out(const Json& json) {
  std::string text;
  for (const auto& item : json.items()) {
    text += fmt::format("{}\n  \"{}\": ", text.empty() ? "{" : ",", item.key());
    if (!item.value().is_array() || item.value().empty()) {
      text += compact(item.value());
      continue;
    }
    for (const Json& row : item.value()) text += (text.back() == ' ' ? "[\n    " : ",\n    ") + compact(row);
    text += "\n  ]";
  }
  return text + "\n}\n";
}

}  // namespace

std::vector<cv::Rect> DocumentRecord::scored_boxes() const {
  std::vector<cv::Rect> boxes;
  for (const Entry& value : values) {
    if (value.scored) boxes.push_back(value.box);
  }
  return boxes;
}

std::string DocumentRecord::scored_text() const {
  std::string text;
  for (const Entry& value : values) {
    if (value.scored) text += collapse_spaces(value.writing.text) + '\n';
  }
  return text;
}

std::string to_json_text(const DocumentRecord& record, const Alignment& alignment) {
  Json values = Json::array(), marks = Json::array();
  for (const Entry& value : record.values) {
    Json& json = values.emplace_back(json_of(value.writing));
    json["box"] = {value.box.x, value.box.y, value.box.width, value.box.height};
    json["scored"] = value.scored;
  }
  for (const Writing& mark : record.marks) marks.push_back(json_of(mark));
  return laid_out({{"format", kFormat},
                   {"format_version", kFormatVersion},
                   {"name", record.name},
                   {"seed", record.seed},
                   {"form",
                    {{"blank", record.source.blank.string()},
                     {"fields", record.source.fields.string()},
                     {"dpi", record.source.dpi},
                     {"page", record.page + 1},
                     {"crc32", record.blank_crc32}}},
                   {"values", values},
                   {"marks", marks},
                   {"degradation", record.degradation.steps},
                   {"noise_seed", record.degradation.noise_seed},
                   {"alignment",
                    {{"refusal", alignment.refusal},
                     {"matches", alignment.matches},
                     {"inliers", alignment.inliers},
                     {"inlier_ratio", alignment.inlier_ratio()},
                     {"correlation", alignment.correlation},
                     {"homography", alignment.homography.val}}}});
}

DocumentRecord parse_record(const std::string& json) {
  try {
    return record_from(Json::parse(json));
  } catch (const Json::exception& error) {
    throw std::runtime_error(fmt::format("its JSON is cut short or damaged ({})", error.what()));
  }
}

}  // namespace inkmend
