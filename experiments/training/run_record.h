// run.json: which run a folder belongs to, and the versions and hardware that worked on it.
#pragma once
#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace inkmend {

using Fingerprints = std::map<std::string, std::string>;

struct Environment {
  std::string inkmend, machine, device;
  std::vector<std::pair<std::string, std::string>> libraries;

  bool operator==(const Environment&) const = default;
};

struct RunRecord {
  std::string id;
  std::string config;  // as YAML; config.yaml is a copy that people may edit
  Fingerprints inputs;
  std::vector<Environment> environments{};  // a new one whenever a start differs from the one before
};

void write_run_record(const std::filesystem::path& path, const RunRecord& record);
RunRecord read_run_record(const std::filesystem::path& path);

}  // namespace inkmend
