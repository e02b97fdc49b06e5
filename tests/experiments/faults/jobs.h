// Tiny commands that between them write every kind of file.
#pragma once
#include "tests/experiments/support.h"

namespace inkmend {

// Each writes into `out`, and takes a second or less.
Arguments manuscript_synthesis(const fs::path& out);
Arguments form_synthesis(const fs::path& out);
Arguments manuscript_training(const fs::path& out);
Arguments training_on_two_ranks(const fs::path& out);
Arguments training_with_a_command(const fs::path& out);  // which scores manuscript_training again
Arguments tiny_study(const fs::path& out);
Arguments slurm_study_with_a_command(const fs::path& out);  // which takes over the checkpoint of tiny_study
Arguments form_restoration(const fs::path& out);
Arguments form_alignment(const fs::path& out);

// The folder of the trained run in tiny_study's `out`.
fs::path trained_run_in(const fs::path& study);

}  // namespace inkmend
