#include <fmt/core.h>

#include "cli/command.h"
#include "experiments/checks/dataset_checks.h"
#include "experiments/datasets/synthesis.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

class Synth : public Command {
  Usage usage() override {
    return {"synth",
            "Make the dataset that a config describes, as DIR/dataset.h5, and check it",
            "inkmend synth configs/manuscript.yaml data.count=20 --out sets/ljt --images",
            {{"CONFIG", &config_,
              "A YAML file with data.kind: manuscript or form; the .h5 file of a set, to check it alone; or the .json "
              "record of one form to make again",
              "", true},
             {"OVERRIDE", &overrides_, "Any number; each replaces a key of the config", "KEY=VALUE"},
             {"--out", &out_, "A set that is already there is not made again", "DIR", true},
             {"--images", &images_, "Also write the pages, in DIR/{train,val,test}"},
             {"--real", &real_, "Real scans, of which DIR/checks/report.html then says how many the set covers",
              "FOLDER"}}};
  }

  std::filesystem::path checked_set() const {
    const bool is_stored = config_.ends_with(".h5");
    if (is_stored && (images_ || !overrides_.empty()))
      fail("{}: is made already; for --images or KEY=VALUE, give its config", config_);
    // Mistakes show before a set is made, which can take hours.
    const std::vector<RealFile> real = real_.empty() ? std::vector<RealFile>() : list_real_files(real_);
    require_own_checks(out_);
    std::filesystem::path file = config_;
    if (!is_stored) {
      const Config config = load_config(config_, overrides_);
      const int count = config.data.kind == "form" ? config.data.form.count : config.data.manuscript.count;
      if (!real.empty() && count > 0) require_pages_for_coverage(count);  // 0 leaves it to the kind of manuscript
      file = synthesise_dataset(config, out_, images_);
    }
    report_dataset(file, real, out_);
    return file;
  }

  void run() override {
    const bool is_record = config_.ends_with(".json");
    if (is_record && !real_.empty()) fail("--real compares scans with a set, but {} is one document", config_);
    fmt::print("{}\n", (is_record ? remake_document(config_, overrides_, out_) : checked_set()).string());
  }

  std::string config_, out_, real_;
  std::vector<std::string> overrides_;
  bool images_ = false;
};

}  // namespace

std::unique_ptr<Command> synth_command() { return std::make_unique<Synth>(); }

}  // namespace inkmend
