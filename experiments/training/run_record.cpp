#include "experiments/training/run_record.h"

#include "experiments/files/json_file.h"

namespace inkmend {
namespace {

constexpr const char* kFormat = "inkmend-run";

}  // namespace

void write_run_record(const std::filesystem::path& path, const RunRecord& record) {
  Json environments = Json::array();
  for (const Environment& used : record.environments) {
    Json libraries = Json::object();
    for (const auto& [name, version] : used.libraries) libraries[name] = version;
    environments.push_back(
        {{"inkmend", used.inkmend}, {"machine", used.machine}, {"device", used.device}, {"libraries", libraries}});
  }
  write_json_file(
      path, kFormat,
      {{"id", record.id}, {"environments", environments}, {"inputs", record.inputs}, {"config", record.config}});
}

RunRecord read_run_record(const std::filesystem::path& path) {
  return read_json_file(path, kFormat, "put back a good copy, or give --out another folder", [](const Json& json) {
    RunRecord record{json.at("id"), json.at("config"), json.at("inputs").get<Fingerprints>()};
    for (const Json& stored : json.at("environments")) {
      Environment used{stored.at("inkmend"), stored.at("machine"), stored.at("device"), {}};
      for (const auto& library : stored.at("libraries").items()) {
        used.libraries.emplace_back(library.key(), library.value().get<std::string>());
      }
      record.environments.push_back(used);
    }
    return record;
  });
}

}  // namespace inkmend
