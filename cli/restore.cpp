#include "cli/device_choice.h"
#include "experiments/config/config.h"
#include "experiments/doubt/confidence.h"
#include "experiments/doubt/values_file.h"
#include "experiments/process/progress.h"
#include "experiments/ranks/agreement.h"
#include "experiments/ranks/shares.h"
#include "experiments/restoration/extras.h"
#include "experiments/restoration/form_choice.h"
#include "experiments/restoration/restore_files.h"
#include "experiments/training/fingerprint.h"
#include "kernels/core/error.h"
#include "nn/model_file.h"

namespace inkmend {
namespace {

class Restore : public Command {
  Usage usage() override {
    return {
        "restore",
        "Restore pages of any size with a trained model",
        "inkmend restore scans/test/degraded --model runs/scans --out restored",
        {{"INPUT", &inputs_, "Images, PDFs, or folders of them", "", true},
         {"--model", &model_, "A safetensors file, or a finished run's folder", "FILE", true},
         {"--out", &out_, "Receives a PNG for each page, named as its input", "DIR", true},
         {"--form", &form_, "Align the pages to this blank, and not to the one that the model carries", "BLANK"},
         {"--fields", &fields_, "A YAML file that names the fields of that blank", "FILE"},
         {"--exact-fusion", &exact_fusion_, "Fuse forms as published, which erases all ink outside the fields"},
         {"--config", &config_, "Describes weights that were made elsewhere", "CONFIG"},
         {"--tile", &tile_, "The side of a tile; 0 takes whole pages. Default: the training patch", "N"},
         {"--pdf", &pdf_, "Also write a searchable PDF for each input"},
         {"--uncertainty", &uncertainty_, "Also write a map of where each page is likely to be wrong"},
         {"--values", &values_, "Also read a form's fields into values.json, values.csv and review.html"},
         {"--language", &language_, "Tesseract's name for that of --pdf and --values. Default: the model's", "NAME"},
         {"--dpi", &dpi_, "The pages' resolution, in place of what their files say", "N"},
         {"--confidence", &confidence_, "Weights for --values that eval has fitted to your form", "FILE"},
         device_.gpus_argument(),
         device_.timeout_argument(),
         device_.device_argument(),
         device_.precision_argument()}};
  }

  ModelDescription describe(const ModelFile& file) const {
    if (!config_.empty()) {
      const Config config = load_config(config_);
      return {config.model, config.trainer.patch, to_yaml(config), file.description ? file.description->form : ""};
    }
    if (!file.description) fail("{}: does not say which model it is; describe that with --config CONFIG", model_);
    return *file.description;
  }

  std::optional<Form> choose_form(const ModelDescription& description) const {
    const Signature signature = signature_of(description.spec);
    if (form_.empty()) {
      if (!fields_.empty()) fail("--fields describes the blank of --form; give that too");
      if (description.form.empty() && !signature.needs_form && !exact_fusion_) return {};
      return form_of(description, model_);
    }
    if (signature.input_channels != 1) fail("{}: takes colour pages, but forms are restored in grey", model_);
    FormSource source{form_, fields_};
    if (!description.form.empty()) source.dpi = form_of(description, model_).dpi;
    return open_form(source);
  }

  ExtrasChoice choose_extras(const ModelDescription& description, bool has_form) const {
    if (!language_.empty() && !pdf_ && !values_) fail("--language is that of --pdf and --values; give one of them");
    if (!confidence_.empty() && !values_) fail("--confidence is that of --values; give that too");
    if (dpi_ && has_form) fail("a form is restored at the resolution of its blank; leave out --dpi");
    if (dpi_ && (*dpi_ < 10 || *dpi_ > 10'000)) fail("--dpi is {}, but must be from 10 to 10000", *dpi_);
    ExtrasChoice choice{
        pdf_,      uncertainty_,           values_,
        language_, 1.0 * dpi_.value_or(0), confidence_.empty() ? usual_weights() : read_weights(confidence_)};
    if (language_.empty() && (pdf_ || values_)) {
      choice.language = language_for(description.config);
      say(fmt::format("Reading in {}; --language names another.", choice.language));
    }
    return choice;
  }

  void run() override {
    model_ = model_file_at(model_);
    const ModelFile file = read_model_file(model_);
    device_.on_each_rank(out_, [&](Device& device) { restore(file, device); });
  }

  void restore(const ModelFile& file, Device& device) const {
    Group& group = device.group();
    const ModelDescription description = describe(file);
    const std::optional<Form> form = choose_form(description);
    const FormUse use{form ? &*form : nullptr, exact_fusion_};
    Extras extras(choose_extras(description, form.has_value()), use.form, out_);
    OutputPlan plan =
        plan_outputs({inputs_, out_, kRestoredBy, {model_, config_, form_, fields_, confidence_}, extras.companions()});
    extras.spare_inputs(plan);
    if (group.size() > 1) {
      require_same(group, "hash of the model", fingerprint(file.weights));
      require_same(group, "hash of the list of pages", fingerprint(plan));
    }

    Model model(device, description.spec, 0);
    set_weights_from(model_, file.weights, model);
    Restorer restorer(model, tile_.value_or(description.patch));
    const std::vector<std::string> outcomes =
        collect(group, restore_files(share_of(group, plan.pages), restorer, use, &extras));
    const std::vector<std::filesystem::path> further = extras.finish(group, plan, outcomes);
    if (!group.leads()) return;

    for (size_t i = 0; i < outcomes.size(); ++i) {
      if (outcomes[i].empty()) fmt::print("{}\n", plan.pages[i].output.string());
    }
    for (const std::filesystem::path& path : further) fmt::print("{}\n", path.string());
    fail_if_any_failed(plan, outcomes, "restored");
  }

  std::vector<std::string> inputs_;
  std::string model_, out_, config_, form_, fields_, language_, confidence_;
  bool exact_fusion_ = false, pdf_ = false, uncertainty_ = false, values_ = false;
  std::optional<int> tile_, dpi_;
  DeviceChoice device_;
};

}  // namespace

std::unique_ptr<Command> restore_command() { return std::make_unique<Restore>(); }

}  // namespace inkmend
