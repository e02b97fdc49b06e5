#include <fmt/core.h>

#include "cli/command.h"
#include "experiments/restoration/align_files.h"
#include "experiments/restoration/form_choice.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

class Align : public Command {
  Usage usage() override {
    return {"align",
            "Map scans and photos of a form onto its blank",
            "inkmend align scans --form blank.pdf --out aligned",
            {{"SCAN", &scans_, "Images, PDFs, or folders of them", "", true},
             {"--form", &form_, "A PDF or an image, or a model file or run's folder that carries one", "BLANK", true},
             {"--out", &out_, "Receives a PNG for each page, named as its input", "DIR", true},
             {"--dpi", &dpi_, "Of the results. Default: 200, or that of a model's form", "N"},
             {"--json", &json_, "Print one JSON object, with the refused pages too"}}};
  }

  void run() override {
    FormSource source{form_};
    if (dpi_) source.dpi = *dpi_;
    const Form form = open_form(source);
    if (dpi_ && form.dpi != *dpi_) fail("{}: carries its form at {} dpi; leave out --dpi", form_, form.dpi);
    const OutputPlan plan = plan_outputs({scans_, out_, kAlignedBy, {form_}});

    const std::vector<AlignedPage> pages = align_files(plan.pages, form);
    fmt::print("{}", json_ ? to_json_text(pages, plan.failures) : to_plain_text(pages));
    std::vector<std::string> outcomes;
    outcomes.reserve(pages.size());
    for (const AlignedPage& page : pages) outcomes.push_back(page.failure);
    fail_if_any_failed(plan, outcomes, "aligned");
  }

  std::vector<std::string> scans_;
  std::string form_, out_;
  std::optional<int> dpi_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> align_command() { return std::make_unique<Align>(); }

}  // namespace inkmend
