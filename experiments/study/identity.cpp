#include "experiments/study/identity.h"

#include <algorithm>
#include <fstream>

#include "data/pages/page_folder.h"
#include "experiments/files/hash.h"
#include "experiments/scoring/added_measures.h"
#include "kernels/core/error.h"
#include "nn/model.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

constexpr size_t kHashDigits = 12;

void add_file(const fs::path& file, Hash& hash) {
  std::ifstream in(file, std::ios::binary);
  std::string block(size_t{1} << 16, '\0');
  while (in.read(block.data(), std::ssize(block)).gcount() > 0) hash.add(block.data(), in.gcount());
  if (!in.eof()) fail("cannot read {}", file.string());
}

// Only pages and transcripts, since file managers leave files of their own.
void add_folder(const fs::path& folder, Hash& hash) {
  std::vector<fs::path> files = list_page_files(folder);
  const auto pages = std::ssize(files);
  for (const fs::directory_entry& entry :
       fs::recursive_directory_iterator(folder, fs::directory_options::follow_directory_symlink)) {
    const fs::path& file = entry.path();
    const bool is_text = strcasecmp(file.extension().c_str(), ".txt") == 0;
    if (is_text && !file.filename().string().starts_with('.')) files.push_back(file);
  }
  std::sort(files.begin() + pages, files.end());
  for (const fs::path& file : files) {
    hash.add(file.lexically_relative(folder).string());
    add_file(file, hash);
  }
}

}  // namespace

std::string Identities::of_dataset(const Config& config) {
  const auto shapes_the_file = [](const std::string& key) {
    return key.starts_with("data.") && key != "data.even_light";
  };
  const std::string hash = hash_of(config, shapes_the_file);
  const bool in_colour = config.data.kind == "manuscript" && signature_of(config.model).input_channels == 3;
  return fmt::format("{}-{}{}", config.data.kind, hash, in_colour ? "-colour" : "");
}

std::string Identities::of_training(const Config& config) {
  const bool trained = signature_of(config.model).trained;
  const auto counts = [&](const std::string& key) {
    return key != "seed" && !is_scoring_key(key) && (trained || !key.starts_with("train."));
  };
  return fmt::format("{}-{}", config.model.name, hash_of(config, counts));
}

std::string Identities::of_scoring(const Config& config) {
  const std::string hash = scoring_identity(config.measures, config.ocr);
  return hash.empty() ? "" : "+" + hash.substr(0, kHashDigits);
}

std::string Identities::of_gallery(const fs::path& folder) {
  return "gallery-" + content_of("gallery", folder).substr(0, kHashDigits);
}

std::string Identities::hash_of(const Config& config, const std::function<bool(const std::string& key)>& counts) {
  const ConfigEntries selectors{{"model.name", {config.model.name}}, {"data.kind", {config.data.kind}}};
  const auto default_list = entries_of(read_config(selectors, {})), given = entries_of(config);
  const ConfigEntries defaults(default_list.begin(), default_list.end());
  Hash hash;
  hash.add(config.data.kind);
  for (const auto& [key, entry] : ConfigEntries(given.begin(), given.end())) {
    if (key == "data.file" || !counts(key) || (defaults.contains(key) && defaults.at(key).text == entry.text)) continue;
    hash.add(key);
    hash.add(entry.is_path ? content_of(key, entry.text) : entry.text);
  }
  return hash.hex().substr(0, kHashDigits);
}

const std::string& Identities::content_of(const std::string& key, const fs::path& path) {
  if (const auto known = contents_.find(path); known != contents_.end()) return known->second;
  if (!fs::exists(path)) fail("{} is {}, which does not exist", key, path.string());
  Hash hash;
  if (key == "data.root") {
    for (const Split split : kSplits) {
      hash.add(split_name(split));
      if (fs::exists(path / split_name(split))) add_folder(path / split_name(split), hash);
    }
  } else if (fs::is_directory(path)) {
    add_folder(path, hash);
  } else {
    add_file(path, hash);
  }
  return contents_[path] = hash.hex();
}

}  // namespace inkmend
