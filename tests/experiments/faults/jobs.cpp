#include "tests/experiments/faults/jobs.h"

#include <opencv2/core.hpp>

#include "tests/experiments/small_form.h"
#include "tests/experiments/stored_files.h"

namespace inkmend {
namespace {

constexpr const char* kCommand = "measures.size.command=[stat, -c, '%s', '{image}']";

struct Inputs : SmallForm {
  Inputs() {
    write_file(manuscripts,
               "data: {kind: manuscript, count: 3, width: 200, height: 100}\nmodel: {width: 8, depth: 1}\n"
               "train: {epochs: 2, steps_per_epoch: 5, batch: 2, patch: 16, val_batches: 1, patience: 9}\n"
               "ocr: {language: none}\n");
    write_file(study, "base: manuscripts.yaml\nvariants: {unet: , crp: {model.name: crp}}\n");
    write_png(scan, 0.8 * page(), 100);
  }

  fs::path manuscripts = folder / "manuscripts.yaml", study = folder / "study.yaml", scan = folder / "scan.png";
};

const Inputs& inputs() {
  static const Inputs shared;
  return shared;
}

Arguments on_cpu_into(const fs::path& out) { return {"--device", "cpu", "--precision", "fp32", "--out", out}; }

}  // namespace

Arguments manuscript_synthesis(const fs::path& out) {
  return {"synth", inputs().manuscripts, "--images", "--out", out};
}

Arguments form_synthesis(const fs::path& out) {
  return {"synth", inputs().config, "data.count=3", "--images", "--out", out};
}

Arguments manuscript_training(const fs::path& out) {
  return Arguments{"train", inputs().manuscripts, "--keep-pages"} + on_cpu_into(out);
}

Arguments training_on_two_ranks(const fs::path& out) { return manuscript_training(out) + Arguments{"--gpus", "2"}; }

Arguments training_with_a_command(const fs::path& out) { return manuscript_training(out) + Arguments{kCommand}; }

Arguments tiny_study(const fs::path& out) { return Arguments{"study", inputs().study} + on_cpu_into(out); }

Arguments slurm_study_with_a_command(const fs::path& out) { return tiny_study(out) + Arguments{"--slurm", kCommand}; }

Arguments form_restoration(const fs::path& out) {
  return Arguments{"restore",       inputs().scan, "--model", stored("form-model-1.safetensors"), "--pdf", "--values",
                   "--uncertainty", "--language",  "eng"} +
         on_cpu_into(out);
}

Arguments form_alignment(const fs::path& out) {
  return {"align", inputs().scan, "--form", inputs().blank, "--out", out};
}

fs::path trained_run_in(const fs::path& study) {
  const std::string quoted = json_at(content_of(study / "study.json"), "/runs/0/folder");
  return study / quoted.substr(1, quoted.size() - 2);
}

}  // namespace inkmend
