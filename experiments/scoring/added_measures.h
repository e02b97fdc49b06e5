// The measures that a config adds: networks that compare a page with the clean one, and other programs.
#pragma once
#include "experiments/scoring/outside_command.h"
#include "experiments/scoring/scorer.h"
#include "kernels/core/device.h"

namespace inkmend {

class AddedMeasures {
 public:
  using Pages = std::function<Submission(int)>;

  // Throws for wrong weights, names or commands. Only a network asks for the `device`, which must outlive this.
  AddedMeasures(const MeasureSettings& settings, const std::function<Device&()>& device);

  // `pages` gives the version that each page of the sheet was scored for, with its clean page.
  void add_to(ScoreSheet& sheet, const Pages& pages) const;

 private:
  struct Added {
    AddedScore measure;
    int capacity;  // pages a call
    std::function<std::vector<std::optional<double>>(int count, const Pages&)> score;
  };

  template <class Network>
  void add_network(const std::string& name, const std::filesystem::path& file, const std::function<Device&()>& device);
  void add_command(const std::string& name, const OutsideMeasure& measure);

  std::vector<Added> added_;
};

// A hash for each added measure and the OCR command: of its weights, or its words and the small files that they name.
std::vector<std::string> scoring_parts(const MeasureSettings& measures, const OcrSettings& ocr);
// Those parts as Results::scoring holds them.
std::string scoring_text(const std::vector<std::string>& parts);

// One hash of all those, which is empty without any.
std::string scoring_identity(const MeasureSettings& measures, const OcrSettings& ocr);

}  // namespace inkmend
