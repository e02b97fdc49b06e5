#include "experiments/restoration/extras.h"

#include <strings.h>
#include <yaml-cpp/yaml.h>

#include "data/files/atomic_file.h"
#include "data/forms/synthesis/places.h"
#include "data/pages/page_folder.h"
#include "data/pages/page_writer.h"
#include "data/pages/searchable_pdf.h"
#include "experiments/doubt/confidence.h"
#include "experiments/doubt/field_reader.h"
#include "experiments/doubt/values_file.h"
#include "experiments/process/progress.h"
#include "experiments/ranks/shares.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

constexpr double kAssumedDpi = 300;
constexpr const char* kReviewName = "review.html";

// Cameras say 72 dpi whatever they see, which would make a page longer than any office's paper.
bool knows_dpi(const Page& page, const PlannedPage& planned, const ExtrasChoice& choice) {
  constexpr int kCameraDpi = 72, kLongestInches = 17;
  if (choice.dpi > 0 || strcasecmp(planned.input.extension().c_str(), ".pdf") == 0) return page.dpi > 0;
  const bool is_long = std::max(page.pixels.cols, page.pixels.rows) > kLongestInches * kCameraDpi;
  return page.dpi > 0 && !(page.dpi == kCameraDpi && is_long);
}

bool is_own_map(const fs::path& file) { return was_written_by(file, kRestoredBy); }

fs::path pdf_of(const PlannedPage& page) {
  return page.index > 0 ? "" : fs::path(page.output).replace_extension(".pdf");
}

// A PDF that lacked a page would pass for whole.
void write_pdf(std::span<const PlannedPage> pages, std::span<const std::string> text_layers,
               const ExtrasChoice& choice) {
  const fs::path file = pdf_of(pages[0]);
  if (std::count(text_layers.begin(), text_layers.end(), "") > 0)
    fail("{}: not written, since a page failed", file.string());
  bool assumed = false;
  write_searchable_pdf(file, text_layers, [&](size_t i) {
    Page page = read_page(pages[i].output, Colour::kAsStored);
    if (knows_dpi(page, pages[i], choice)) return page;
    assumed = true;
    return Page{page.pixels, kAssumedDpi};
  });
  if (!assumed) return;
  warn(fmt::format("{}: gives no likely resolution, so its PDF assumes {} dpi; --dpi N names another.",
                   pages[0].input.string(), kAssumedDpi));
}

}  // namespace

std::string language_for(const std::string& config) {
  const YAML::Node root = YAML::Load(config);
  const auto entry = [&](const char* section, const char* key) {
    return root.IsMap() && root[section] ? root[section][key].as<std::string>("") : "";
  };
  const std::string language = entry("ocr", "language");
  const std::string kind = entry("data", "kind");
  // A run on pairs names Tibetan only because that is the key's default.
  if (language.empty() || language == "none" || (language == "bod" && (kind == "pairs" || kind == "drawn")))
    return "eng";
  // Spanish has no @ and no #.
  const std::vector<std::string> installed = installed_ocr_languages();
  const bool adds_english = kind != "manuscript" && language.find("eng") == language.npos &&
                            std::count(installed.begin(), installed.end(), "eng") > 0;
  return adds_english ? language + "+eng" : language;
}

Extras::Extras(ExtrasChoice choice, const Form* form, fs::path out) : choice_(std::move(choice)), out_(std::move(out)) {
  if (choice_.pdf || choice_.values) reader_.emplace(choice_.language);
  if (!choice_.values) return;
  if (!form) fail("--values reads the fields of a form, and the model carries none; give --form its blank");
  for (const FormPage& page : form->pages) {
    fields_.push_back(page.fields.empty() ? find_places_to_write(page, form->dpi) : page.fields);
  }
  if (std::all_of(form->pages.begin(), form->pages.end(), [](const FormPage& page) { return page.fields.empty(); })) {
    say(fmt::format("{} names no fields, so its cells and rules are read; --form with --fields names them.",
                    form->name));
  }
  earlier_values(out_);
  if (fs::exists(out_ / kReviewName) && !is_review_page(out_ / kReviewName)) {
    refuse_to_replace(out_ / kReviewName, kRestoredBy);
  }
}

std::vector<Companion> Extras::companions() const {
  std::vector<Companion> companions;
  if (choice_.pdf) companions.push_back({pdf_of, is_own_searchable_pdf});
  if (choice_.uncertainty) {
    companions.push_back({[](const PlannedPage& page) { return uncertainty_map_of(page.output); }, is_own_map});
  }
  return companions;
}

std::string Extras::name_of(const PlannedPage& planned) const {
  return planned.output.lexically_normal().lexically_relative((out_ / "").lexically_normal()).replace_extension();
}

void Extras::spare_inputs(const OutputPlan& plan) {
  for (const PlannedPage& page : plan.pages) inputs_.insert(fs::weakly_canonical(page.input));
}

void Extras::remove_outdated(const PlannedPage& planned) {
  const auto remove = [&](const fs::path& file, auto is_own, bool is_made_again) {
    if (!fs::is_regular_file(file) || !is_own(file) || inputs_.contains(fs::weakly_canonical(file))) return;
    if (fs::remove(file) && !is_made_again) say(fmt::format("Removed {}, whose page is replaced.", file.string()));
  };
  remove(planned.output.parent_path() / planned.input.stem().concat(".pdf"), is_own_searchable_pdf, choice_.pdf);
  remove(fs::path(planned.output).replace_extension(".pdf"), is_own_searchable_pdf, false);
  remove(uncertainty_map_of(planned.output), is_own_map, choice_.uncertainty);
  const std::lock_guard lock(mutex_);
  replaced_[planned.output] = name_of(planned);
}

void Extras::drop_values(const std::set<std::string>& names) const {
  if (reviews_any_of(out_ / kReviewName, names)) fs::remove(out_ / kReviewName);
  if (names.empty() || !fs::exists(out_ / kValuesJson)) return;
  try {
    const size_t before = earlier_values(out_).size();
    if (write_values(out_, {}, names) < before) say("Removed the earlier values of the pages that were replaced.");
  } catch (const std::runtime_error& error) {
    warn(fmt::format("Any values of the pages that were replaced are outdated, but stay: {}", error.what()));
  }
}

void Extras::add_text(const PlannedPage& planned, const Page& restored) {
  if (!choice_.pdf || !reader_) return;
  const double dpi = knows_dpi(restored, planned, choice_) ? restored.dpi : kAssumedDpi;
  std::string layer = reader_->text_layer({restored.pixels, dpi}, Layout::kPage, planned.output);
  const std::lock_guard lock(mutex_);
  text_layers_[planned.output] = std::move(layer);
}

void Extras::add_values(const PlannedPage& planned, const FilledPage& page, int page_of_form) {
  if (!choice_.values || !reader_) return;
  PageValues read{name_of(planned), describe(planned)};
  const std::vector<Field>& fields = fields_.at(page_of_form);
  for (const Field& field : fields) {
    FieldValue& value = read.values.emplace_back(read_field(page, field, *reader_, fields));
    value.confidence = confidence_of(value.signals, choice_.weights);
  }
  review_.add(read, page);
  const std::lock_guard lock(mutex_);
  values_[planned.output] = to_json_text(read);
}

std::vector<fs::path> Extras::finish(Group& group, OutputPlan& plan, std::span<const std::string> outcomes) {
  const auto gather = [&](bool wanted, ByOutput& own) {
    std::vector<std::string> share;
    if (!wanted) return share;
    for (const PlannedPage& page : share_of(group, plan.pages)) share.push_back(std::move(own[page.output]));
    return collect(group, share);
  };
  const std::vector<std::string> layers = gather(choice_.pdf, text_layers_), values = gather(choice_.values, values_);
  const std::vector<std::string> names = gather(true, replaced_);
  if (choice_.values) {
    for (std::string& entry : collect(group, review_.all())) review_.add(std::move(entry));
  }
  std::vector<fs::path> files;
  if (!group.leads()) return files;

  for (size_t i = 0; choice_.uncertainty && i < outcomes.size(); ++i) {
    if (outcomes[i].empty()) files.push_back(uncertainty_map_of(plan.pages[i].output));
  }
  const auto attempt = [&](const auto& work) {
    try {
      work();
    } catch (const std::exception& error) {
      plan.failures.emplace_back(error.what());
    }
  };
  for (size_t first = 0, count = 0; first < layers.size(); first += count) {
    for (count = 1; first + count < layers.size() && plan.pages[first + count].index > 0;) ++count;
    if (count == 1 && !outcomes[first].empty()) continue;
    attempt([&] {
      write_pdf(std::span(plan.pages).subspan(first, count), std::span(layers).subspan(first, count), choice_);
      files.push_back(pdf_of(plan.pages[first]));
    });
  }
  std::vector<PageValues> pages;
  for (const std::string& json : values) {
    if (!json.empty()) pages.push_back(parse_page_values(json));
  }
  std::set<std::string> replaced(names.begin(), names.end());
  replaced.erase("");
  if (pages.empty()) {
    attempt([&] { drop_values(replaced); });
    return files;
  }
  size_t earlier = 0;
  attempt([&] {
    earlier = write_values(out_, pages, replaced);
    files.insert(files.end(), {out_ / kValuesJson, out_ / kValuesCsv});
  });
  attempt([&] {
    write_file(out_ / kReviewName, review_page(review_, pages, earlier));
    files.push_back(out_ / kReviewName);
  });
  return files;
}

}  // namespace inkmend
