#include "tests/fuzz/targets.h"

#include <algorithm>
#include <fstream>
#include <sstream>
#include <typeinfo>

#include "data/forms/fields_file.h"
#include "data/pages/tiff_directories.h"
#include "experiments/config/config.h"
#include "experiments/study/study.h"
#include "nn/model_file.h"
#include "tests/support/scratch_folder.h"

namespace inkmend {
namespace {

void expect(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

// For what must not be refused either.
template <class Work>
auto without_refusal(const Work& work) {
  try {
    return work();
  } catch (const std::runtime_error& error) {
    throw std::logic_error(error.what());
  }
}

std::filesystem::path saved(const char* name, const std::string& bytes) {
  static const ScratchFolder folder;
  std::filesystem::remove(folder / name);  // ext4 would flush a file that is overwritten
  std::ofstream(folder / name, std::ios::binary) << bytes;
  return folder / name;
}

// A run is resumed from the config that it wrote.
void expect_to_read_back(const Config& config) {
  const std::string yaml = to_yaml(config);
  const Config again = without_refusal([&] { return read_config(parse_entries(yaml, "again.yaml"), "again.yaml"); });
  expect(to_yaml(again) == yaml, "a config reads back as it was written");
}

void config(const std::string& bytes) { expect_to_read_back(read_config(parse_entries(bytes, "a.yaml"), "a.yaml")); }

void overrides(const std::string& bytes) {
  std::vector<std::string> settings;
  std::istringstream lines(bytes);
  for (std::string line; std::getline(lines, line);) settings.emplace_back(line.c_str());
  expect_to_read_back(read_config(with_overrides({}, settings), "a.yaml"));
}

void study(const std::string& bytes) {
  [[maybe_unused]] static const auto base = saved("base.yaml", "model: {width: 8, depth: 1}");
  const Study read = load_study(saved("a.study.yaml", bytes), {}, bytes.find("small") != bytes.npos);
  expect(read.reference < read.variants.size() && !read.seeds.empty(), "a study has its reference and a seed");
}

void fields(const std::string& bytes) {
  const FieldsFile file(saved("fields.yaml", bytes));
  const PageMeasures page{{612, 792}, file.image_dpi()};
  for (const PlacedFields& on_page : file.place_on({page, page})) {
    for (const auto& [field, box] : on_page) {
      expect(box.x >= 0 && box.y >= 0 && !box.empty() && box.br().x <= 613 && box.br().y <= 793,
             "a box is on its page");
    }
  }
}

// The bytes are the header.
void model(const std::string& bytes) {
  const uint64_t size = bytes.size();
  const std::string length(reinterpret_cast<const char*>(&size), sizeof size), weights(64, '?');
  const ModelFile file = read_model_file(saved("model.safetensors", length + bytes + weights));
  std::ostringstream written;
  write_model_file(written, file);
  const ModelFile again = without_refusal([&] { return read_model_file(saved("model.safetensors", written.str())); });
  expect(again.weights == file.weights, "weights read back as they were written");
  expect(!file.description || again.description->spec == file.description->spec, "so does the description");
}

void form(const std::string& bytes) {
  const Form read = unpack_form(bytes);
  for (const FormPage& page : read.pages) {
    const cv::Rect all({}, page.blank.size());
    for (const Field& field : page.fields) expect((field.box & all) == field.box, "a field is on its page");
  }
  const std::string packed = pack_form(read);
  expect(without_refusal([&] { return pack_form(unpack_form(packed)); }) == packed, "a form reads back as it was");
}

void tiff(const std::string& bytes) {
  const std::vector<char> exact(bytes.begin(), bytes.end());  // a string would hide a read of one byte too many
  const size_t pages = tiff_page_headers({exact.data(), exact.size()}).size();
  expect(pages >= 1 && pages <= bytes.size(), "a TIFF has pages, and no more than bytes");
}

}  // namespace

bool FuzzTarget::accepts(const std::string& bytes) const {
  try {
    read(bytes);
    return true;
  } catch (const std::runtime_error& error) {
    if (typeid(error) != typeid(std::runtime_error)) throw;  // a library's own, which names no file or key
    return false;
  }
}

std::span<const FuzzTarget> fuzz_targets() {
  static constexpr FuzzTarget kTargets[] = {{"config", config}, {"overrides", overrides}, {"study", study},
                                            {"fields", fields}, {"model", model},         {"form", form},
                                            {"tiff", tiff}};
  return kTargets;
}

}  // namespace inkmend
