// Runs the real program, and makes small inputs for it.
#pragma once
#include <doctest/doctest.h>
#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "tests/support/scratch_folder.h"

namespace inkmend {

namespace fs = std::filesystem;

using Arguments = std::vector<std::string>;
Arguments operator+(Arguments first, const Arguments& second);

struct Outcome {
  int status;  // the exit status, or minus the signal that killed it
  std::string out, err;
  int64_t peak_bytes;
};

class Process {
 public:
  explicit Process(const Arguments& arguments, const Arguments& environment = {});
  ~Process();  // kills it if it still runs

  // Returns when `condition` holds or the process has ended.
  void wait_until(const std::function<bool()>& condition) const;
  pid_t id() const { return id_; }
  std::string err() const;
  Outcome finish(int signal = 0);

 private:
  ScratchFolder streams_;
  pid_t id_ = 0;
};

Outcome run(const Arguments& arguments);
// Fails the test unless the program succeeds.
Outcome run_ok(const Arguments& arguments);
// Fails the test unless the program exits with an error; returns its standard error.
std::string refusal(const Arguments& arguments);

fs::path shipped_config(const std::string& name);

// `train` on a U-Net and drawn pages that take a fraction of a second.
Arguments tiny_training(const fs::path& out);

// The folder of one such run, made once and shared by tests that only read it.
const fs::path& finished_run();

// Drawn pages, as ROOT/{train,test}/{degraded,clean}/NAME.png.
void write_pairs(const fs::path& root, int channels = 1);

std::string content_of(const fs::path& file);
int count_of(const std::string& text, const std::string& part);
// The JSON value at `pointer`, such as "/test/input/psnr", as compact text.
std::string json_at(const std::string& json, const std::string& pointer);

// What `work` throws, or nothing.
std::string error_of(const std::function<void()>& work);

void check_mentions(const std::string& text, const Arguments& parts);

}  // namespace inkmend
