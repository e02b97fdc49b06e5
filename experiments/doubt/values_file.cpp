#include "experiments/doubt/values_file.h"

#include <algorithm>

#include "data/page_folder.h"
#include "experiments/doubt/confidence.h"
#include "experiments/json_file.h"
#include "experiments/report/csv.h"
#include "experiments/restoration/output_plan.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

constexpr const char *kFormat = "inkmend-values", *kJsonName = "values.json", *kCsvName = "values.csv";
constexpr size_t kMaxCsvBytes = size_t{256} << 20;

std::string_view kind_of(const Field& field) { return kFieldKindNames.at(static_cast<size_t>(field.kind)); }

Json json_of(const PageValues& page) {
  Json fields = Json::array();
  for (const FieldValue& value : page.values) {
    const Field& field = value.field;
    Signals signals = value.signals;
    for (auto& [name, signal] : signals) signal = std::round(signal * 10'000) / 10'000;
    fields.push_back({{"name", field.name},
                      {"label", field.label},
                      {"kind", kind_of(field)},
                      {"box", {field.box.x, field.box.y, field.box.width, field.box.height}},
                      {"text", value.text},
                      {"confidence", value.confidence},
                      {"ocr_confidence", std::round(value.ocr_confidence * 1e6) / 1e6},
                      {"signals", signals}});
  }
  return {{"name", page.name}, {"scan", page.scan}, {"fields", fields}};
}

PageValues page_from(const Json& json) {
  PageValues page{json.at("name"), json.at("scan")};
  for (const Json& entry : json.at("fields")) {
    const std::array<int, 4> box = entry.at("box");
    const auto kind = std::find(kFieldKindNames.begin(), kFieldKindNames.end(), entry.at("kind").get<std::string>());
    page.values.push_back(
        {{.name = entry.at("name"),
          .kind =
              kind == kFieldKindNames.end() ? FieldKind::kText : static_cast<FieldKind>(kind - kFieldKindNames.begin()),
          .box = {box[0], box[1], box[2], box[3]},
          .label = entry.at("label")},
         entry.at("text"),
         entry.at("confidence"),
         entry.at("ocr_confidence"),
         entry.at("signals").get<Signals>()});
  }
  return page;
}

std::string csv_of(std::span<const PageValues> pages) {
  std::vector<CsvRow> rows{{"page", "field", "label", "kind", "text", "confidence"}};
  for (const PageValues& page : pages) {
    for (const FieldValue& value : page.values) {
      rows.push_back(
          {page.name, value.field.name, value.field.label, kind_of(value.field), value.text, value.confidence});
    }
  }
  return to_csv(rows);
}

}  // namespace

std::string to_json_text(const PageValues& page) { return to_text(json_of(page)); }

PageValues parse_page_values(const std::string& json) { return page_from(Json::parse(json)); }

std::vector<PageValues> read_values(const fs::path& file) {
  return read_json_file(file, kFormat, "only restore --values makes such a file; move this one", [](const Json& json) {
    std::vector<PageValues> pages;
    for (const Json& page : json.at("pages")) pages.push_back(page_from(page));
    return pages;
  });
}

std::vector<PageValues> earlier_values(const fs::path& folder) {
  std::vector<PageValues> pages;
  if (fs::exists(folder / kJsonName)) pages = read_values(folder / kJsonName);
  // Someone may have corrected the table.
  if (fs::exists(folder / kCsvName) && read_text_file(folder / kCsvName, kMaxCsvBytes) != csv_of(pages)) {
    refuse_to_replace(folder / kCsvName, kRestoredBy);
  }
  return pages;
}

std::vector<fs::path> write_values(const fs::path& folder, std::span<const PageValues> pages) {
  std::map<std::string, PageValues, decltype(&natural_less)> by_name(natural_less);
  for (const PageValues& page : earlier_values(folder)) by_name[page.name] = page;
  for (const PageValues& page : pages) by_name[page.name] = page;
  std::vector<PageValues> all;
  Json list = Json::array();
  for (const auto& [name, page] : by_name) list.push_back(json_of(all.emplace_back(page)));
  fs::remove(folder / kCsvName);  // so that the two never disagree, whenever the process dies
  write_json_file(folder / kJsonName, kFormat, {{"pages", list}});
  write_file(folder / kCsvName, csv_of(all));
  return {folder / kJsonName, folder / kCsvName};
}

Signals read_weights(const fs::path& file) {
  return read_json_file(file, kConfidenceFormat, "make it with eval VALUES TRUTH --json", [](const Json& json) {
    Signals weights = usual_weights();
    for (auto& [name, weight] : weights) weight = json.at("weights").at(name);
    return weights;
  });
}

}  // namespace inkmend
