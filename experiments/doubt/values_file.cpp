#include "experiments/doubt/values_file.h"

#include <algorithm>

#include "data/pages/page_folder.h"
#include "experiments/doubt/confidence.h"
#include "experiments/files/file_lock.h"
#include "experiments/files/json_file.h"
#include "experiments/report/csv.h"
#include "experiments/training/fingerprint.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFormat = "inkmend-values";
constexpr const char* kValuesLock = ".values.lock";  // since several restores may share a folder
constexpr size_t kMaxBytes = size_t{256} << 20;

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

std::vector<PageValues> pages_from(const Json& json) {
  std::vector<PageValues> pages;
  for (const Json& page : json.at("pages")) pages.push_back(page_from(page));
  return pages;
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

// With a checksum, so that the file of edited values differs from what this makes of them.
std::string json_text_of(std::span<const PageValues> pages) {
  Json list = Json::array();
  for (const PageValues& page : pages) list.push_back(json_of(page));
  const std::string checksum = fingerprint(to_text(list));
  return to_text({{"format", kFormat}, {"format_version", kRunFormatVersion}, {"checksum", checksum}, {"pages", list}});
}

std::vector<PageValues> unedited_values(const fs::path& folder) {
  const fs::path json = folder / kValuesJson, csv = folder / kValuesCsv;
  const std::string remedy = fmt::format("move both {} and {}, or give --out another folder", kValuesJson, kValuesCsv);
  std::vector<PageValues> pages;
  if (fs::exists(json)) pages = read_json_file(json, kFormat, remedy.c_str(), pages_from);
  for (const auto& [file, text] : {std::pair(json, json_text_of(pages)), std::pair(csv, csv_of(pages))}) {
    if (!fs::exists(file) || read_text_file(file, kMaxBytes) == text) continue;
    fail("{} is not as restore left it, and its edits would be lost; {}", file.string(), remedy);
  }
  return pages;
}

}  // namespace

std::string to_json_text(const PageValues& page) { return to_text(json_of(page)); }

PageValues parse_page_values(const std::string& json) { return page_from(Json::parse(json)); }

std::vector<PageValues> read_values(const fs::path& file) {
  return read_json_file(file, kFormat, "it must be a values.json of restore --values, with each text in quotes",
                        pages_from);
}

std::vector<PageValues> earlier_values(const fs::path& folder) {
  std::optional<FileLock> lock;
  if (fs::exists(folder / kValuesLock)) lock.emplace(folder / kValuesLock).lock();
  return unedited_values(folder);
}

size_t write_values(const fs::path& folder, std::span<const PageValues> pages, const std::set<std::string>& outdated) {
  FileLock lock(folder / kValuesLock);
  lock.lock();
  std::map<std::string, PageValues, decltype(&natural_less)> by_name(natural_less);
  for (const PageValues& page : unedited_values(folder)) by_name[page.name] = page;
  const size_t dropped = std::erase_if(by_name, [&](const auto& entry) { return outdated.contains(entry.first); });
  if (pages.empty() && dropped == 0) return by_name.size();
  for (const PageValues& page : pages) by_name[page.name] = page;
  std::vector<PageValues> all;
  all.reserve(by_name.size());
  for (const auto& [name, page] : by_name) all.push_back(page);
  fs::remove(folder / kValuesCsv);  // so that the two never disagree, whenever the process dies
  if (all.empty()) {
    fs::remove(folder / kValuesJson);
    return 0;
  }
  write_file(folder / kValuesJson, json_text_of(all));
  write_file(folder / kValuesCsv, csv_of(all));
  return all.size() - pages.size();
}

Signals read_weights(const fs::path& file) {
  return read_json_file(file, kConfidenceFormat, "make it with eval VALUES TRUTH --json", [](const Json& json) {
    Signals weights = usual_weights();
    for (auto& [name, weight] : weights) weight = json.at("weights").at(name);
    return weights;
  });
}

}  // namespace inkmend
