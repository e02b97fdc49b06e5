#include <fmt/core.h>

#include "cli/command.h"
#include "experiments/dataset.h"

namespace inkmend {
namespace {

class Synth : public Command {
  Usage usage() override {
    return {
        "synth",
        "Make the dataset that a config describes, as DIR/dataset.h5",
        "inkmend synth configs/manuscript.yaml data.count=20 --out sets/ljt --images",
        {{"CONFIG", &config_,
          "A YAML file with data.kind: manuscript or form, or the .json record of one form to make again", "", true},
         {"OVERRIDE", &overrides_, "Any number; each replaces a key of the config", "KEY=VALUE"},
         {"--out", &out_, "A set that is already there is not made again", "DIR", true},
         {"--images", &images_, "Also write the pages, in DIR/{train,val,test}"}}};
  }

  void run() override {
    const std::filesystem::path made = config_.ends_with(".json")
                                           ? remake_document(config_, overrides_, out_)
                                           : synthesise_dataset(load_config(config_, overrides_), out_, images_);
    fmt::print("{}\n", made.string());
  }

  std::string config_, out_;
  std::vector<std::string> overrides_;
  bool images_ = false;
};

}  // namespace

std::unique_ptr<Command> synth_command() { return std::make_unique<Synth>(); }

}  // namespace inkmend
