// Two processes in one folder, or at one file.
#include <linux/capability.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <future>
#include <optional>

#include "data/files/atomic_file.h"
#include "experiments/files/file_lock.h"
#include "tests/experiments/faults/jobs.h"
#include "tests/experiments/faults/snapshot.h"

namespace inkmend {
namespace {

bool has_open(const Process& process, const char* name) {
  std::error_code gone;
  for (const fs::path& link : fs::directory_iterator(fs::path("/proc") / std::to_string(process.id()) / "fd", gone)) {
    if (fs::read_symlink(link, gone).filename() == name) return true;
  }
  return false;
}

// On a thread that permissions bind even if the user is root.
std::string error_without_privileges(const std::function<void()>& work) {
  const auto unprivileged = [&] {
    __user_cap_header_struct this_thread{_LINUX_CAPABILITY_VERSION_3, 0};
    std::array<__user_cap_data_struct, 2> none{};
    REQUIRE(syscall(SYS_capset, &this_thread, none.data()) == 0);
    return error_of(work);
  };
  return std::async(std::launch::async, unprivileged).get();
}

TEST_CASE("second process: a lock that another user has left shuts nobody out, and still locks") {
  const ScratchFolder folder;
  std::optional<FolderLock> first(folder.path());
  fs::permissions(folder / kLockName, fs::perms::owner_read);
  const auto enter = [&] { const FolderLock second(folder.path()); };
  check_mentions(error_without_privileges(enter), {"in use"});
  first.reset();
  CHECK(error_without_privileges(enter) == "");

  fs::remove(folder / kLockName);
  fs::permissions(folder.path(), fs::perms::owner_write, fs::perm_options::remove);
  check_mentions(error_without_privileges(enter), {"cannot write in", "Permission denied"});
  fs::permissions(folder.path(), fs::perms::owner_all);
}

TEST_CASE("second process: it is refused a set or a run that is being made, and changes nothing") {
  const ScratchFolder folder;
  const fs::path out = folder / "out";
  for (const Arguments& command : {manuscript_synthesis(out), form_synthesis(out), manuscript_training(out)}) {
    // The first process takes its folder, and then waits here to make the dataset.
    std::optional<FileLock> gate(out / ".dataset.h5.lock");
    gate->lock();
    Process first(command);
    first.wait_until([&] { return has_open(first, ".dataset.h5.lock"); });
    const Snapshot before = snapshot_of(out);
    check_mentions(refusal(command), {out, "in use"});
    CHECK(differences_between(snapshot_of(out), before) == "");
    gate.reset();
    CHECK(first.finish().status == 0);
    fs::remove_all(out);
  }
}

TEST_CASE("second process: a study waits for a run that a Slurm task has, and spares its log") {
  const ScratchFolder out;
  run_ok(tiny_study(out.path()) + Arguments{"--slurm"});
  const fs::path run = trained_run_in(out.path()), log = out / "jobs" / run.filename().concat(".log");
  std::optional<FolderLock> task(run);
  write_file(log, "the task's");
  Process study(tiny_study(out.path()));
  study.wait_until([&] { return count_of(study.err(), "waits") > 0; });
  CHECK(content_of(log) == "the task's");
  task.reset();
  CHECK(study.finish().status == 0);
}

TEST_CASE("second process: two writers of one file take turns, so it is always whole") {
  const ScratchFolder folder;
  const auto write_often = [&](char letter) {
    const std::string half(10'000, letter);
    int broken = 0;
    for (int i = 0; i < 50; ++i) {
      write_file_by_stream(folder / "file", [&](std::ostream& out) { out << half << std::flush << half; });
      const std::string found = content_of(folder / "file");
      broken += found == std::string(20'000, 'a') || found == std::string(20'000, 'b') ? 0 : 1;
    }
    return broken;
  };
  std::future<int> other = std::async(std::launch::async, write_often, 'a');
  CHECK(write_often('b') == 0);
  CHECK(other.get() == 0);
  CHECK(snapshot_of(folder.path()).size() == 1);
}

}  // namespace
}  // namespace inkmend
