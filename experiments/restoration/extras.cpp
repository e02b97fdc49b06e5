#include "experiments/restoration/extras.h"

#include "data/pages/page_writer.h"
#include "data/pages/searchable_pdf.h"
#include "data/text/unicode.h"
#include "eval/text_reader.h"
#include "experiments/config/yaml_entries.h"
#include "experiments/doubt/values_file.h"
#include "experiments/process/progress.h"
#include "experiments/ranks/shares.h"
#include "experiments/restoration/pdf_output.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

bool is_own_map(const fs::path& file) { return was_written_by(file, kRestoredBy); }

void attempt(OutputPlan& plan, const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& error) {
    plan.failures.emplace_back(error.what());
  }
}

}  // namespace

std::string language_for(const std::string& config) {
  const std::string name = "the model's config";
  ConfigEntries entries = flatten(parse_yaml_map(config, name), name);
  const std::string language = entries["ocr.language"].text;
  const std::string kind = entries["data.kind"].text;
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
  form_values_.emplace(*form, choice_.weights, out_);
}

std::vector<Companion> Extras::companions() const {
  std::vector<Companion> companions;
  if (choice_.pdf) {
    companions.push_back(
        {[](const PlannedPage& page) { return page.index > 0 ? "" : pdf_of(page); }, is_own_searchable_pdf});
  }
  if (choice_.uncertainty) {
    companions.push_back({[](const PlannedPage& page) { return uncertainty_map_of(page.output); }, is_own_map});
  }
  return companions;
}

std::string Extras::name_of(const PlannedPage& planned) const {
  const fs::path below = planned.output.lexically_normal().lexically_relative((out_ / "").lexically_normal());
  return name_as_utf8(below.parent_path() / below.stem());
}

void Extras::remove_outdated(const PlannedPage& planned) {
  const auto remove = [&](const fs::path& file, auto is_own, bool is_made_again) {
    std::error_code too_long;
    if (!fs::is_regular_file(file, too_long) || !is_own(file) || inputs_.contains(file)) return;
    if (fs::remove(file) && !is_made_again) say(fmt::format("Removed {}, whose page is replaced.", file.string()));
  };
  remove(pdf_of(planned), is_own_searchable_pdf, choice_.pdf);
  remove(fs::path(planned.output).replace_extension(".pdf"), is_own_searchable_pdf, false);
  remove(uncertainty_map_of(planned.output), is_own_map, choice_.uncertainty);
  const std::lock_guard lock(mutex_);
  replaced_[planned.output] = name_of(planned);
}

void Extras::add_text(const PlannedPage& planned, const Page& restored) {
  if (!choice_.pdf || !reader_) return;
  std::string layer = text_layer_of(planned, restored, *reader_, choice_.dpi > 0);
  const std::lock_guard lock(mutex_);
  text_layers_[planned.output] = std::move(layer);
}

void Extras::add_values(const PlannedPage& planned, const FilledPage& page, int page_of_form) {
  if (!form_values_ || !reader_) return;
  std::string json = form_values_->read({name_of(planned), describe(planned)}, page, page_of_form, *reader_);
  const std::lock_guard lock(mutex_);
  values_[planned.output] = std::move(json);
}

void Extras::finish_pdfs(OutputPlan& plan, std::span<const std::string> outcomes, std::span<const std::string> layers,
                         std::vector<fs::path>& written) const {
  for (size_t first = 0, count = 0; first < layers.size(); first += count) {
    for (count = 1; first + count < layers.size() && plan.pages[first + count].index > 0;) ++count;
    if (count == 1 && !outcomes[first].empty()) continue;
    attempt(plan, [&] {
      write_pdf(std::span(plan.pages).subspan(first, count), layers.subspan(first, count), choice_.dpi > 0);
      written.push_back(pdf_of(plan.pages[first]));
    });
  }
}

void Extras::finish_values(std::span<const std::string> values, std::span<const std::string> names,
                           std::vector<fs::path>& written) const {
  std::vector<PageValues> pages;
  for (const std::string& json : values) {
    if (!json.empty()) pages.push_back(parse_page_values(json));
  }
  std::set<std::string> replaced(names.begin(), names.end());
  replaced.erase("");
  if (!form_values_ || pages.empty()) return drop_values(out_, replaced);
  form_values_->write(pages, replaced, written);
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
  if (form_values_) {
    ReviewEntries& review = form_values_->review();
    for (std::string& entry : collect(group, review.all())) review.add(std::move(entry));
  }
  std::vector<fs::path> written;
  if (!group.leads()) return written;

  for (size_t i = 0; choice_.uncertainty && i < outcomes.size(); ++i) {
    if (outcomes[i].empty()) written.push_back(uncertainty_map_of(plan.pages[i].output));
  }
  finish_pdfs(plan, outcomes, layers, written);
  attempt(plan, [&] { finish_values(values, names, written); });
  return written;
}

}  // namespace inkmend
