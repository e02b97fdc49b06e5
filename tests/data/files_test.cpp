#include <sys/resource.h>
#include <sys/wait.h>

#include <atomic>
#include <csignal>

#include "data/files/atomic_file.h"
#include "data/manuscripts/manuscript_file.h"
#include "data/pages/transcript.h"
#include "data/parallel.h"
#include "tests/support/page_checks.h"
#include "tests/support/scratch_folder.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

auto count_entries(const fs::path& folder) { return std::distance(fs::directory_iterator(folder), {}); }

// Writes past `bytes` fail while it lives, as on a full disk.
struct FileSizeLimit {
  explicit FileSizeLimit(rlim_t bytes) {
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit limit{bytes, before.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before);
    std::signal(SIGXFSZ, handler);
  }
  rlimit before{};
  sighandler_t handler = std::signal(SIGXFSZ, SIG_IGN);
};

TEST_CASE("a write makes its folders, replaces the file and leaves nothing else") {
  const ScratchFolder folder;
  for (const std::string& name : {"file"s, std::string(255, 'n')}) {
    const fs::path file = folder / name.substr(0, 1) / "deep" / name;
    write_file(file, "first");
    write_file(file, "sec\0nd"s);
    CHECK(bytes_of(file) == "sec\0nd"s);
    CHECK(count_entries(file.parent_path()) == 1);
  }
  check_refused([&] { write_file(folder / "f/deep/file/below", "x"); }, {"file/below", "Not a directory"});
}

TEST_CASE("a write that is killed halfway keeps the old file") {
  const ScratchFolder folder;
  write_file(folder / "file", "old");
  const pid_t child = fork();
  if (child == 0) {
    write_file_by_stream(folder / "file", [](std::ostream& out) {
      out << "half" << std::flush;
      raise(SIGKILL);
    });
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  CHECK(WIFSIGNALED(status));
  CHECK(bytes_of(folder / "file") == "old");
  write_file(folder / "file", "new");
  CHECK(count_entries(folder.path()) == 1);
}

TEST_CASE("a write that fails keeps the old file and says why") {
  const ScratchFolder folder;
  write_file(folder / "file", "old");
  const auto without_room = [&](const std::function<void()>& write) {
    check_refused(
        [&] {
          const FileSizeLimit limit(100'000);
          write();
        },
        {(folder / "file").string(), "free some space"});
  };
  without_room([&] { write_file(folder / "file", std::string(200'000, 'x')); });
  without_room([&] {
    write_file_by_stream(folder / "file", [](std::ostream& out) {
      out << std::string(200'000, 'x');
      errno = 0;  // as a library may, when it goes on
    });
  });
  without_room([&] { write_manuscript_file(folder / "file", {.count = 3}); });
  check_refused(
      [&] { write_file_by_stream(folder / "file", [](std::ostream&) { throw std::runtime_error("gave up"); }); },
      {"gave up"});
  CHECK(bytes_of(folder / "file") == "old");
  CHECK(count_entries(folder.path()) == 1);
}

TEST_CASE("transcripts are read as editors save them") {
  const ScratchFolder folder;
  for (const std::string& saved :
       {"é\nb"s, "\xEF\xBB\xBFé\r\nb"s, "é\rb"s, "\xFF\xFE\xE9\0\r\0\n\0b\0"s, "\xFE\xFF\0\xE9\0\n\0b"s}) {
    write_file(folder / "page.txt", saved);
    CHECK(read_transcript_of(folder.path(), "page") == "é\nb");
  }
  write_file(folder / "blank.gt.txt", "");
  CHECK(read_transcript_of(folder.path(), "blank") == "");
  write_file(folder / "latin1.txt", "caf\xE9 noir");
  check_refused([&] { read_transcript(folder / "latin1.txt"); }, {"latin1.txt", "UTF-8"});
  check_refused([&] { read_transcript_of(folder.path(), "absent"); }, {"absent.txt"});
}

TEST_CASE("parallel jobs each run once, and the first failure is the one reported") {
  std::vector<int> runs(1000);
  for_each_in_parallel(1000, [&](int i) { ++runs[i]; });
  CHECK(runs == std::vector<int>(1000, 1));
  const auto fail_from_17 = [](int i) {
    if (i == 17) usleep(20'000);  // so that a later job fails first
    if (i >= 17) throw std::runtime_error("job " + std::to_string(i) + ".");
  };
  check_refused([&] { for_each_in_parallel(100, fail_from_17); }, {"job 17."});
}

TEST_CASE("no more jobs run at once than are asked for") {
  const ThreadCount four(4);
  std::atomic<int> running = 0, crowded = 0, done = 0;
  const auto job = [&](int) {
    crowded += ++running > 1;
    usleep(2'000);
    --running;
    ++done;
  };
  for_each_in_parallel(40, job, 1);
  CHECK(done == 40);
  CHECK(crowded == 0);
}

TEST_CASE("SerialOpenMp binds a region that asks for four threads, and only while it lives") {
  const auto team_size = [] {
    int threads = 0;
#pragma omp parallel num_threads(4) reduction(+ : threads)
    ++threads;
    return threads;
  };
  const int unbound = team_size();
  {
    const SerialOpenMp serial;
    CHECK(team_size() == 1);
  }
  CHECK(team_size() == unbound);
}

}  // namespace
}  // namespace inkmend
