// submit.sh, against a stand-in for sbatch that notes its arguments.
#include "data/files/atomic_file.h"
#include "experiments/process/child_process.h"
#include "tests/experiments/support.h"

namespace inkmend {
namespace {

TEST_CASE("slurm: the array gets every argument as it is, and the report none about GPUs or the array") {
  const ScratchFolder folder;
  const fs::path out = folder / "it's $(d) `e` 5% \"so\"\n\\", calls = folder / "calls";
  write_file(folder / "base.yaml", "model: {name: noisy}\ndata: {kind: drawn, count: 3}");
  write_file(folder / "study.yaml", "base: base.yaml");
  run_ok({"study", folder / "study.yaml", "--slurm", "--device", "cpu", "--out", out});
  write_file(folder / "bin/sbatch", R"sh(#!/bin/sh
printf '[%s]' "$@" >>"$CALLS"
for script; do :; done
test -f "$script" && test "$script" != "$REFUSED" && echo '17;cluster'
)sh");
  fs::permissions(folder / "bin/sbatch", fs::perms::owner_all);
  const auto submits = [&](const Arguments& options, const char* refused) {
    fs::remove(calls);
    const std::string path = (folder / "bin").string() + ":/usr/bin:/bin";
    return ChildProcess({Arguments{out / "slurm/submit.sh"} + options,
                         folder / "log",
                         {},
                         {{"PATH", path}, {"CALLS", calls}, {"REFUSED", refused}}})
        .wait()
        .succeeded();
  };

  CHECK(submits({"-p", "gpu", "--gres", "gpu:a100:1", "--comment=a  $(b) *", "--array=0-3%2", "-G1", "-G", "1",
                 "--gpus-per-task=1", "--mem-per-gpu", "9G", "--mem=32G"},
                ""));
  CHECK(content_of(calls) ==
        "[--parsable][-p][gpu][--gres][gpu:a100:1][--comment=a  $(b) *][--array=0-3%2][-G1][-G][1]"
        "[--gpus-per-task=1][--mem-per-gpu][9G][--mem=32G][runs.sh]"
        "[-p][gpu][--comment=a  $(b) *][--mem=32G][--dependency=afterany:17][collect.sh]");

  CHECK(!submits({}, "runs.sh"));
  CHECK(content_of(calls) == "[--parsable][runs.sh]");
  CHECK(!submits({}, "collect.sh"));
  check_mentions(content_of(folder / "log"), {"The runs are submitted, but not the report"});
}

}  // namespace
}  // namespace inkmend
