// Everything that decides a run's result. Each default is the initial value of a member, here or in the structs held.
#pragma once
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "data/drawing/drawn_pages.h"
#include "data/forms/synthesis/form_config.h"
#include "data/manuscripts/manuscript.h"
#include "experiments/config/entries.h"
#include "experiments/scoring/measure_settings.h"
#include "nn/model_spec.h"
#include "nn/trainer.h"

namespace inkmend {

struct DataConfig {
  std::string kind = "pairs";
  uint64_t seed = 1;             // makes the pages and places the validation crops, so runs of any `seed` share both
  std::filesystem::path root{};  // of pairs
  bool binarise = false;         // whether their clean pages are made black and white
  std::filesystem::path file{};  // that keeps a set of manuscripts or forms
  // The seed and channels of these come from elsewhere in the config.
  DrawnPagesConfig drawn{};
  ManuscriptConfig manuscript{};
  FormConfig form{};
};

struct Schedule {
  int epochs = 50, steps_per_epoch = 500;
  double lr = 2e-4;
  double warmup = 0;  // the share of the steps over which the rate first rises
  int patience = 0;   // epochs without a better validation loss before stopping; 0 never stops early
  int val_batches = 25;

  int64_t steps() const { return int64_t{epochs} * steps_per_epoch; }
};

struct Config {
  ModelSpec model = default_spec("unet");
  std::filesystem::path weights{};  // to start from
  DataConfig data{};
  Schedule schedule{};
  TrainSettings trainer{};            // its rates follow from the schedule
  OcrSettings ocr{};                  // for test pages that have a transcript; the language "none" turns it off
  bool exact_fusion = false;          // whether test forms are fused as published, which erases ink outside the fields
  std::string scored_split = "test";  // "val" while choices are being made
  MeasureSettings measures{};
};

// Reads `file` and those that it extends, then applies each KEY=VALUE. Throws unless every key is known and in range.
Config load_config(const std::filesystem::path& file, std::span<const std::string> overrides = {});

// The same for text that stands in for the content of `file`.
Config parse_config(const std::string& yaml, const std::filesystem::path& file,
                    std::span<const std::string> overrides = {});

// The same for keys that have been gathered already, but without trainer.rates, which takes 4 bytes a step.
Config read_config(ConfigEntries entries, const std::filesystem::path& file);

// Every key with its value, in the order of the docs.
std::vector<std::pair<std::string, ConfigEntry>> entries_of(Config config);

// The same as YAML. Reading the text gives the same config.
std::string to_yaml(const Config& config);

// Whether it is of the added measures or the OCR command, by which a finished run can be scored again.
bool is_scoring_key(std::string_view key);

// "train.lr (was 0.001, now 0.002)" for each key that differs. Paths are left out: their content is what matters.
// So are scoring keys.
std::vector<std::string> differences(const Config& was, const Config& now);

}  // namespace inkmend
