// results.json: what a finished run reached.
#pragma once
#include "experiments/scoring/score_table.h"

namespace inkmend {

struct Results {
  std::string model, device;
  int64_t parameters = 0, steps = 0;
  int epochs = 0;      // how many ran
  int kept_epoch = 0;  // whose weights are in the model file
  double train_seconds = 0;
  ScoreSheet input{}, restored{};  // the test pages before and after
  ScoreSheet blank{};              // of forms: what the empty blank scores in their place
  std::string scoring{};           // a hash of the commands and weights that scored the pages; empty if there were none
};

ScoreTable tabulate(const Results& results);

void write_results(const std::filesystem::path& path, const Results& results);
Results read_results(const std::filesystem::path& path);

// One object, as under test.restored in results.json: each measure's mean, `pages`, `std`, `left_out` and `per_page`.
std::string to_json_text(const ScoreSheet& sheet);
ScoreSheet from_json_text(const std::string& text);

// Whether that object, or one of its pages, can have this key without any added measure.
bool is_key_of_scores(const std::string& key);

}  // namespace inkmend
