#include "experiments/config/config.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "experiments/config/reader.h"
#include "experiments/files/stored_file.h"
#include "kernels/core/error.h"
#include "nn/model.h"

namespace inkmend {
namespace {

constexpr int64_t kMaxSteps = 10'000'000;

constexpr Bounds kNotNegative{.low = 0};
constexpr Bounds kPositiveFloat{.low = 0, .high = 1e38, .excludes_low = true};

template <class Visit>
void visit_manuscript_keys(ManuscriptConfig& manuscript, const Visit& visit) {
  std::string style(name_of(manuscript.style));
  visit("data.style", style, std::vector<std::string>{"ljt", "bjt"});
  manuscript.style = manuscript_style_named(style);
  visit("data.count", manuscript.count, Bounds{0, 100'000});
  visit("data.width", manuscript.width, Bounds{0, 16'000});
  visit("data.height", manuscript.height, Bounds{0, 16'000});
  visit("data.severity", manuscript.severity, kNotNegative);
  visit("data.text", manuscript.text);
  visit("data.font", manuscript.font);
  visit("data.pages", manuscript.pages);
}

template <class Visit>
void visit_form_keys(FormConfig& form, const Visit& visit) {
  constexpr Bounds kProbability{0, 1};
  visit("data.form", form.source.blank);
  visit("data.fields", form.source.fields);
  visit("data.dpi", form.source.dpi, Bounds{kLeastFormDpi, kMaxFormDpi});
  visit("data.count", form.count, Bounds{3, 100'000});
  visit("data.handwriting", form.handwriting, kProbability);
  visit("data.marks", form.marks, kProbability);
  visit("data.pens", form.pens, kProbability);
  visit("data.even_light", form.even_light);
  for (const ChainKey& key : kChainKeys) {
    ChainStep& step = form.chain.*key.step;
    std::vector<double> range{step.low, step.high};
    visit(fmt::format("data.{}.probability", key.name), step.probability, kProbability);
    visit(fmt::format("data.{}.range", key.name), range, Bounds{.low = key.least, .high = key.most, .count = 2});
    std::tie(step.low, step.high) = std::minmax(range[0], range[1]);
  }
}

template <class Visit>
void visit_data_keys(DataConfig& data, const Visit& visit) {
  visit("data.kind", data.kind, std::vector<std::string>{"pairs", "drawn", "manuscript", "form"});
  visit("data.seed", data.seed, kNotNegative);
  if (data.kind == "pairs") {
    visit("data.root", data.root);
    visit("data.binarise", data.binarise);
  } else if (data.kind == "drawn") {
    visit("data.count", data.drawn.count, Bounds{3, 100'000});
    visit("data.width", data.drawn.width, Bounds{64, 8192});
    visit("data.height", data.drawn.height, Bounds{64, 8192});
  } else if (data.kind == "form") {
    visit_form_keys(data.form, visit);
    visit("data.file", data.file);
  } else {
    visit_manuscript_keys(data.manuscript, visit);
    visit("data.file", data.file);
  }
}

template <class Visit>
void visit_command_keys(const std::string& section, OutsideCommand& command, const Visit& visit) {
  visit(section + ".command", command.words);
  visit(section + ".folder", command.folder);
  visit(section + ".seconds", command.seconds, Bounds{.low = 0, .high = 1e6, .excludes_low = true});
}

template <class Visit>
void visit_measure_keys(MeasureSettings& measures, const Visit& visit) {
  visit("measures.lpips", measures.lpips);
  visit("measures.dists", measures.dists);
  for (auto& [name, measure] : measures.outside) {
    std::string better = measure.higher_is_better ? "higher" : "lower";
    visit_command_keys("measures." + name, measure.command, visit);
    visit("measures." + name + ".better", better, std::vector<std::string>{"higher", "lower"});
    measure.higher_is_better = better == "higher";
  }
}

// Returns the measures that have a command. Like a relative path, a command starts from the file that gives it.
std::map<std::string, OutsideMeasure> place_commands(ConfigEntries& entries) {
  constexpr std::string_view kMeasureSection = "measures.", kCommand = ".command";
  std::map<std::string, OutsideMeasure> measures;
  for (const auto& [key, entry] : ConfigEntries(entries)) {
    const std::string section = key.substr(0, key.rfind('.')), command = section + std::string(kCommand);
    if (section.starts_with(kMeasureSection) && !entries.contains(command)) {
      fail("{}: {} is set, but a measure needs the key {}", entry.origin, key, command);
    }
    if (key != command) continue;
    if (section.starts_with(kMeasureSection)) {
      measures[section.substr(kMeasureSection.size())] = {};
    } else if (section != "ocr") {
      continue;
    }
    if (!entry.items || entry.items->empty()) continue;
    ConfigEntry& folder = entries[section + ".folder"];
    if (folder.text.empty()) folder = {.text = ".", .origin = entry.origin, .folder = entry.folder};
  }
  return measures;
}

// The one list of keys, for reading and for writing: visit(key, value[, what it accepts]).
template <class Visit>
void visit_keys(Config& config, const Visit& visit) {
  visit("seed", config.trainer.seed, kNotNegative);

  visit("model.name", config.model.name, model_names());
  for (auto& [name, setting] : config.model.settings) {
    const std::string key = "model." + name;
    std::visit([&](auto& value) { visit(key, value); }, setting);
  }
  visit("model.weights", config.weights);

  visit_data_keys(config.data, visit);

  AdamWSettings& adamw = config.trainer.adamw;
  std::vector<double> betas{adamw.beta1, adamw.beta2};
  visit("train.epochs", config.schedule.epochs, Bounds{1, kMaxSteps});
  visit("train.steps_per_epoch", config.schedule.steps_per_epoch, Bounds{1, kMaxSteps});
  visit("train.batch", config.trainer.batch, Bounds{1, 4096});
  visit("train.patch", config.trainer.patch, Bounds{8, 8192});
  visit("train.lr", config.schedule.lr, kPositiveFloat);
  visit("train.warmup", config.schedule.warmup, Bounds{0, 1});
  visit("train.ink_share", config.trainer.ink_share, Bounds{0, 1});
  visit("train.weight_decay", adamw.weight_decay, Bounds{0, 100});
  visit("train.betas", betas, Bounds{.low = 0, .high = 1, .excludes_high = true, .count = 2});
  visit("train.epsilon", adamw.epsilon, kPositiveFloat);
  visit("train.clip_norm", adamw.clip_norm, Bounds{0, kPositiveFloat.high});
  visit("train.patience", config.schedule.patience, Bounds{0, kMaxSteps});
  visit("train.val_batches", config.schedule.val_batches, Bounds{1, 100'000});
  adamw.beta1 = betas[0];
  adamw.beta2 = betas[1];

  visit("ocr.language", config.ocr.engine.language);
  visit("ocr.psm", config.ocr.engine.page_segmentation, Bounds{3, 13});
  visit("ocr.dpi", config.ocr.engine.dpi, Bounds{kLeastOcrDpi, 2400});
  visit("ocr.fold", config.ocr.fold);
  visit_command_keys("ocr", config.ocr.command, visit);
  visit("test.split", config.scored_split, std::vector<std::string>{"test", "val"});
  visit("test.exact_fusion", config.exact_fusion);
  visit_measure_keys(config.measures, visit);
}

void check_keys_together(const Config& config) {
  validate(config.model);
  const int patch = config.trainer.patch, multiple = signature_of(config.model).side_multiple;
  if (patch % multiple != 0) {
    fail("train.patch is {}, but this model needs a multiple of {}, such as {}", patch, multiple,
         (patch / multiple + 1) * multiple);
  }
  if (config.schedule.steps() > kMaxSteps) {
    fail("train.epochs times train.steps_per_epoch is {}; the limit is {} steps", config.schedule.steps(), kMaxSteps);
  }
}

ConfigEntry entry_of(const std::filesystem::path& path) { return {.text = path.string(), .is_path = true}; }

template <class Value>
ConfigEntry entry_of(const Value& value) {
  return {.text = fmt::to_string(value)};
}

template <class Item>
ConfigEntry entry_of(const std::vector<Item>& values) {
  std::vector<std::string> items;
  items.reserve(values.size());
  for (const Item& value : values) items.push_back(fmt::to_string(value));
  return {.text = fmt::format("[{}]", fmt::join(items, ", ")), .items = items};
}

Config with_rates(Config config) {
  config.trainer.rates = cosine_rates(config.schedule.lr, config.schedule.steps(), config.schedule.warmup);
  return config;
}

}  // namespace

Config read_config(ConfigEntries entries, const std::filesystem::path& file) {
  Config config;
  config.measures.outside = place_commands(entries);
  ConfigReader reader(std::move(entries));
  int64_t version = kRunFormatVersion;
  reader.read("format_version", version, Bounds{.low = 1});
  refuse_newer_format(file.string(), version);

  reader.read("model.name", config.model.name, model_names());
  config.model = default_spec(config.model.name);
  const auto read = [&](const std::string& key, auto& value, const auto&... accepts) {
    reader.read(key, value, accepts...);
  };
  visit_data_keys(config.data, read);
  if (config.data.kind == "form") config.ocr = ocr_for_forms(config.data.form.source.dpi);
  visit_keys(config, read);
  reader.reject_unread();
  std::erase_if(config.measures.outside, [](const auto& named) { return named.second.command.words.empty(); });
  check_keys_together(config);
  return config;
}

Config load_config(const std::filesystem::path& file, std::span<const std::string> overrides) {
  return with_rates(read_config(with_overrides(load_entries(file), overrides), file));
}

Config parse_config(const std::string& yaml, const std::filesystem::path& file,
                    std::span<const std::string> overrides) {
  return with_rates(read_config(with_overrides(parse_entries(yaml, file), overrides), file));
}

std::vector<std::pair<std::string, ConfigEntry>> entries_of(Config config) {
  std::vector<std::pair<std::string, ConfigEntry>> entries{{"format_version", entry_of(kRunFormatVersion)}};
  visit_keys(config, [&](const std::string& key, const auto& value, const auto&...) {
    entries.emplace_back(key, entry_of(value));
  });
  return entries;
}

std::string to_yaml(const Config& config) { return emit_entries(entries_of(config)); }

bool is_scoring_key(std::string_view key) {
  return key.starts_with("measures.") || key == "ocr.command" || key == "ocr.folder" || key == "ocr.seconds";
}

std::vector<std::string> differences(const Config& was, const Config& now) {
  const auto old_entries = entries_of(was);
  const ConfigEntries before(old_entries.begin(), old_entries.end());
  std::vector<std::string> found;
  // A key on one side only comes with another model.name or data.kind, which is reported.
  for (const auto& [key, entry] : entries_of(now)) {
    if (!is_scoring_key(key) && !entry.is_path && before.contains(key) && before.at(key).text != entry.text) {
      found.push_back(fmt::format("{} (was {}, now {})", key, before.at(key).text, entry.text));
    }
  }
  return found;
}

}  // namespace inkmend
