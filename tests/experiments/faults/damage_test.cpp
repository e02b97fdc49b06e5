// Stored files that are cut, damaged, foreign or newer. INKMEND_DAMAGES says at how many places each is hurt.
#include <fstream>
#include <random>
#include <sstream>

#include "bench/results_json.h"
#include "data/files/seal.h"
#include "data/forms/synthesis/form_file.h"
#include "data/manuscripts/manuscript_file.h"
#include "experiments/doubt/values_file.h"
#include "experiments/files/json_file.h"
#include "experiments/restoration/restorer.h"
#include "experiments/scoring/results.h"
#include "experiments/study/study_folder.h"
#include "experiments/training/checkpoint.h"
#include "experiments/training/run_record.h"
#include "nn/model_file.h"
#include "tests/experiments/faults/jobs.h"
#include "tests/experiments/faults/trial.h"
#include "tests/experiments/stored_files.h"

namespace inkmend {
namespace {

struct Format {
  fs::path sample;
  std::function<void(const fs::path&)> read;
  bool has_checksum = true;  // not those that people edit
};

// Without the syncing of write_file, which would take most of the time.
void overwrite(const fs::path& file, const std::string& bytes) { std::ofstream(file, std::ios::binary) << bytes; }

fs::path only_file(const fs::path& folder, const char* extension) {
  for (const fs::path& file : fs::directory_iterator(folder)) {
    if (file.extension() == extension) return file;
  }
  throw std::runtime_error("nothing ends in " + std::string(extension));
}

// A study and a set of forms, as this release writes them.
const fs::path& fresh() {
  static const ScratchFolder folder;
  if (fs::exists(folder / "study")) return folder.path();
  run_ok(tiny_study(folder / "study"));
  run_ok(form_synthesis(folder / "forms"));
  return folder.path();
}

// As restore does, where a damaged name of a tensor shows.
void load_model(const fs::path& file) {
  static Device cpu(DeviceKind::Cpu);
  static Model model(
      cpu, read_model_file(trained_run_in(fresh() / "study") / "model.safetensors").description.value().spec, 0);
  set_weights_from(file, read_model_file(file).weights, model);
}

std::vector<Format> formats() {
  const fs::path study = fresh() / "study", run = trained_run_in(study);
  return {
      {only_file(study / "data", ".h5"), [](const fs::path& file) { load_manuscript_file(file); }},
      {fresh() / "forms/dataset.h5", [](const fs::path& file) { load_form_file(file); }},
      {run / "checkpoint.h5", read_checkpoint},
      {run / "checkpoint.h5", read_history},
      {run / "run.json", read_run_record},
      {run / "results.json", read_results},
      {only_file(study / "data", ".json"), read_results},
      {study / "study.json", [](const fs::path& file) { require_study_folder(file.parent_path()); }},
      {run / "model.safetensors", load_model},
      {stored("restored-1/values.json"), read_values, false},
      {stored("confidence-1.json"), read_weights, false},
      {stored("bench-1.json"), [](const fs::path& file) { bench::results_from_json(content_of(file), file); }, false}};
}

fs::path trial_file_of(const Format& format) {
  static const ScratchFolder folder;
  return folder / format.sample.filename();
}

// Returns the complaint, which must name the file if there is one.
std::string complaint_about(const Format& format, const std::string& bytes) {
  const fs::path file = trial_file_of(format);
  overwrite(file, bytes);
  std::string complaint = error_of([&] { format.read(file); });
  if (!complaint.empty()) check_mentions(complaint, {file});
  return complaint;
}

// Damage may hit what holds nothing: the name of a checksum, or a double's seventeenth digit.
bool holds_the_same(const fs::path& file, const fs::path& whole) {
  if (file.extension() == ".json") {
    const auto values_in = [](const fs::path& path) {
      Json json = Json::parse(content_of(path));
      json.erase(std::prev(json.end()));  // the hash
      return json;
    };
    return values_in(file) == values_in(whole);
  }
  if (file.extension() != ".safetensors") return false;
  const auto written_again = [](const ModelFile& model) {
    std::ostringstream out;
    write_model_file(out, model);
    return out.str();
  };
  ModelFile read = read_model_file(file), expected = read_model_file(whole);
  if (!read.description) expected.description.reset();  // restore then asks for --config
  return written_again(read) == written_again(expected);
}

// The first and the last bytes, where headers and checksums are, and others at random.
std::vector<size_t> places_in(const std::string& bytes) {
  std::vector<size_t> places;
  std::mt19937 random(1);
  for (size_t i = 0, count = count_from("INKMEND_DAMAGES", 200); i < count; ++i) {
    places.push_back(i < 30 ? i : i < 60 ? bytes.size() - 1 - (i - 30) : random() % bytes.size());
  }
  return places;
}

TEST_CASE("damage: a file that is cut anywhere is refused by name") {
  for (const Format& format : formats()) {
    const std::string whole = content_of(format.sample);
    // That leaves all its content: a last line end, or just the seal.
    const size_t spare = format.sample.extension() == ".json" ? 1 : format.sample.extension() == ".h5" ? kSealBytes : 0;
    REQUIRE(complaint_about(format, whole) == "");
    for (const size_t length : places_in(whole)) {
      INFO(format.sample, " cut to ", length, " of ", whole.size());
      CHECK(complaint_about(format, whole.substr(0, length)).empty() == (length + spare == whole.size()));
    }
  }
}

TEST_CASE("damage: a flipped bit crashes nothing, and is refused by name in a file with a checksum") {
  std::mt19937 random(2);
  for (const Format& format : formats()) {
    const std::string whole = content_of(format.sample);
    for (const size_t place : places_in(whole)) {
      INFO(format.sample, " damaged at ", place, " of ", whole.size());
      std::string damaged = whole;
      damaged[place] = static_cast<char>(damaged[place] ^ 1 << random() % 8);
      const bool is_refused = !complaint_about(format, damaged).empty();
      CHECK((is_refused || !format.has_checksum || holds_the_same(trial_file_of(format), format.sample)));
    }
  }
}

TEST_CASE("damage: a file of another kind is refused by name") {
  const std::vector<Format> all = formats();
  for (const Format& format : all) {
    for (const fs::path& other :
         {stored("manuscripts-1.h5"), stored("forms-1.h5"), stored("checkpoint-1.h5"),
          stored("set-1/checks/checks.json"), fresh() / "study/report.html", fresh() / "forms/form/mask-1.png"}) {
      const bool is_its_kind =
          format.sample.extension() == ".h5" && other.extension() == ".h5" &&
          Hdf5Group::open_file(other).text("format") == Hdf5Group::open_file(format.sample).text("format");
      INFO(other, " as ", format.sample);
      CHECK(complaint_about(format, content_of(other)).empty() == is_its_kind);
    }
    for (const char* text : {"[]", "null", "{}", R"({"format": 1})"}) CHECK(complaint_about(format, text) != "");
  }
}

TEST_CASE("damage: a file of a newer format is refused by name, with the advice to upgrade") {
  const ScratchFolder folder;
  for (const Format& format : formats()) {
    std::string bytes = content_of(format.sample);
    if (format.sample.extension() == ".h5") {
      const std::string name = Hdf5Group::open_file(format.sample).text("format");
      Hdf5Group::write_file(folder / "newer.h5", [&](const Hdf5Group& root) {
        root.set("format", name);
        root.set("format_version", int64_t{2});
      });
      bytes = content_of(folder / "newer.h5");
    } else {
      const char* key = format.sample.extension() == ".json" ? "\"format_version\"" : "\"inkmend_format\"";
      bytes.at(bytes.find('1', bytes.find(key))) = '2';
    }
    check_mentions(complaint_about(format, bytes), {"upgrade"});
  }
}

TEST_CASE("damage: a run with a cut file is not taken for finished, and deleting that file mends it") {
  const ScratchFolder folder;
  const Arguments training = manuscript_training(folder / "run") + Arguments{"--cache", folder / "cache"};
  run_ok(training);
  const Snapshot whole = snapshot_of(folder.path());
  for (const fs::path& file :
       {folder / "run/model.safetensors", folder / "run/results.json", folder / "run/dataset.h5"}) {
    fs::resize_file(file, fs::file_size(file) / 2);
    check_mentions(refusal(training), {file, "delete it"});
    fs::remove(file);
    run_ok(training);
    CHECK(differences_between(snapshot_of(folder.path()), whole) == "");
  }
  const fs::path cached = only_file(folder / "cache", ".json");
  fs::rename(folder / "run/results.json", cached);
  check_mentions(refusal(training), {cached, "delete it"});
}

TEST_CASE("damage: a study shows a run with a damaged score as failed, and names the file") {
  const ScratchFolder study;
  fs::copy(fresh() / "study", study.path(), fs::copy_options::recursive);
  const fs::path file = trained_run_in(study.path()) / "results.json";
  std::string text = content_of(file);
  text.at(text.find('.', text.rfind("\"psnr\"")) + 1) ^= 1;
  overwrite(file, text);
  check_mentions(refusal(tiny_study(study.path())), {file, "damaged"});
}

TEST_CASE("damage: nobody is told to delete a whole file that was named in place of a set") {
  const auto complaint = [](const fs::path& file) { return error_of([&] { load_form_file(file); }); };
  for (const fs::path& file : {finished_run() / "checkpoint.h5", stored("run-1/dataset.h5"), stored("absent.h5")}) {
    check_mentions(complaint(file), {file});
    CHECK(count_of(complaint(file), "delete") == 0);
  }
}

}  // namespace
}  // namespace inkmend
