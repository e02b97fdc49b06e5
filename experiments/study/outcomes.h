// What a study's runs have reached so far, which is all that its report is made of.
#pragma once
#include "experiments/scoring/results.h"
#include "experiments/study/study.h"
#include "experiments/training/history.h"
#include "experiments/training/run_record.h"

namespace inkmend {

enum class RunState { kMissing, kFailed, kFinished };

struct RunOutcome {
  uint64_t seed = 0;
  RunState state = RunState::kMissing;
  // Equal runs share one: so do all seeds of a method that is not trained. It holds restored/NAME.png for each test
  // page.
  std::filesystem::path folder{};
  std::string failure{};  // the run's last words

  // Only once finished.
  Results results{};
  History history{};  // empty for a method that is not trained
  RunRecord record{};
  std::filesystem::path gallery{};  // where the first seed has restored the study's gallery
};

struct Outcomes {
  Study study;
  std::vector<std::vector<RunOutcome>> runs{};  // by variant, then by seed, in the study's order
};

}  // namespace inkmend
