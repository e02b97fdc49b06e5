#include "experiments/datasets/synthesis.h"

#include "data/files/atomic_file.h"
#include "data/forms/synthesis/form_file.h"
#include "data/manuscripts/manuscript_file.h"
#include "data/text/saved_text.h"
#include "experiments/config/reader.h"
#include "experiments/datasets/dataset.h"
#include "experiments/datasets/made_sets.h"
#include "experiments/datasets/set_memory.h"
#include "experiments/files/file_lock.h"
#include "experiments/files/input_files.h"
#include "experiments/process/progress.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

void refuse_foreign_folders(const fs::path& folder, const std::vector<std::string>& names) {
  if (fs::exists(folder / kDatasetName)) return;
  for (const std::string& name : names) {
    if (!fs::exists(folder / name)) continue;
    fail("{} holds a folder {} but no {}, so its files may be your own; remove them, or give --out another",
         folder.string(), name, kDatasetName);
  }
}

void synthesise_forms(const Config& config, const fs::path& folder, bool images) {
  const fs::path file = folder / kDatasetName;
  refuse_foreign_folders(folder, {"form", "records"});
  const FormMaker maker = form_maker_for(config);
  make_room_for_forms(maker, config, 0);
  const FolderLock lock(folder);
  ensure_form_file(file, maker);
  if (config.data.form.source.blank.empty()) write_file(folder / "form/blank.pdf", registration_form_pdf());
  export_form_records(file, folder);
  if (images) export_form_pages(file, folder, shown_as("documents exported"));
}

void synthesise_manuscripts(const Config& config, const fs::path& folder, bool images) {
  const fs::path file = folder / kDatasetName;
  make_room_for_manuscripts(config, 0);
  const FolderLock lock(folder);
  ensure_manuscript_file(file, config);
  if (images) export_manuscript_file(file, folder, shown_as("pages exported"));
}

void require_inputs_spared(const fs::path& record_file, const DocumentRecord& record, const fs::path& folder) {
  const InputFiles inputs{record_file, record.source.blank, record.source.fields};
  inputs.require_spared(folder / "records" / (record.name + ".json"));
  for (const char* kind : {"scans", "degraded", "clean"}) inputs.require_spared(folder / kind / (record.name + ".png"));
}

}  // namespace

fs::path synthesise_dataset(const Config& config, const fs::path& folder, bool images) {
  const std::string& kind = config.data.kind;
  if (kind != "manuscript" && kind != "form") fail("data.kind is {}, but synth makes only manuscript and form", kind);
  refuse_foreign_folders(folder, {"train", "val", "test"});
  (kind == "form" ? synthesise_forms : synthesise_manuscripts)(config, folder, images);
  return folder / kDatasetName;
}

fs::path remake_document(const fs::path& record_file, std::span<const std::string> overrides, const fs::path& folder) {
  const std::string json = read_saved_text(record_file);
  try {
    DocumentRecord record = parse_record(json);
    ConfigReader moved(with_overrides({}, overrides));
    moved.read("data.form", record.source.blank);
    moved.read("data.fields", record.source.fields);
    moved.reject_unread();
    require_inputs_spared(record_file, record, folder);
    const std::string refusal = export_form_document(record, folder);
    if (!refusal.empty()) say(fmt::format("Not aligned, so there is only the scan: {}.", refusal));
    return folder / "scans" / (record.name + ".png");
  } catch (const std::runtime_error& error) {
    fail("cannot make the document of {}: {}", record_file.string(), error.what());
  }
}

}  // namespace inkmend
