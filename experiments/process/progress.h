// What a command says on standard error while it works.
#pragma once
#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>

namespace inkmend {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// "45 s", "3 min 05 s" or "2 h 10 min".
std::string format_duration(double seconds);

// "1 page", "2 pages".
std::string counted(int64_t count, std::string_view noun);

// A line that stays, in place of the progress bar if one is showing.
void say(std::string_view line);

// For ranks that would only repeat their leader: from now on, this process shows no bars and says nothing but warnings.
void keep_quiet();
void warn(std::string_view line);

// A bar on a terminal, and an occasional plain line elsewhere.
class Progress {
 public:
  // `unit` is a plural, as in "steps". The `done` at the start does not count towards the rate.
  Progress(std::string unit, int64_t total, int64_t done = 0);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void show(int64_t done, std::string_view detail = {});
  // One more is done. Threads may call this at once.
  void advance();

 private:
  std::string unit_;
  int64_t total_, first_, done_;
  std::mutex mutex_;
  Stopwatch since_start_, since_shown_;
};

}  // namespace inkmend
