#include <fmt/core.h>

#include "cli/device_choice.h"
#include "experiments/process/progress.h"
#include "experiments/training/run.h"
#include "nn/sampler.h"

namespace inkmend {
namespace {

class Train : public Command {
  Usage usage() override {
    return {"train",
            "Train a model, score it on the test pages and write a report; resumes if run again",
            "inkmend train configs/pairs.yaml data.root=scans train.epochs=10 --out runs/scans",
            {{"CONFIG", &config_, "A YAML file", "", true},
             {"OVERRIDE", &overrides_, "Any number; each replaces a key of the config", "KEY=VALUE"},
             {"--out", &out_, "The run's folder: new, empty or this run's own", "RUN", true},
             {"--checkpoint-every", &options_.checkpoint_seconds, "The most work that a crash can cost", "SECONDS"},
             {"--keep-pages", &options_.keep_pages, "Also writes the restored test pages, to RUN/restored"},
             {"--cache", &cache_, "Where runs on the same test pages share the input's scores", "DIR"},
             device_.gpus_argument(),
             device_.timeout_argument(),
             device_.device_argument(),
             device_.precision_argument()}};
  }

  void run() override {
    const Config config = load_config(config_, overrides_);
    options_.cache = cache_;
    options_.config_file = config_;
    require_equal_shares(config.trainer.batch, rank_count(device_.rank_options()));
    device_.on_each_rank(out_, [&](Device& device) {
      const Results results = complete_run(config, out_, device, options_);
      if (device.group().leads()) show(results);
    });
  }

  void show(const Results& results) const {
    fmt::print("{}", to_plain_text(tabulate(results)));
    fmt::print("Scored on {}. The model and the report are in {}\n", counted(std::ssize(results.restored), "test page"),
               out_);
  }

  std::string config_, out_, cache_;
  std::vector<std::string> overrides_;
  RunOptions options_;
  DeviceChoice device_;
};

}  // namespace

std::unique_ptr<Command> train_command() { return std::make_unique<Train>(); }

}  // namespace inkmend
