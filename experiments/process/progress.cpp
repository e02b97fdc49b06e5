#include "experiments/process/progress.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>

namespace inkmend {
namespace {

constexpr double kSecondsBetweenBars = 0.1, kSecondsBetweenLines = 15;
constexpr size_t kBarLength = 16;

bool quiet = false;  // of the one standard error that a process has

bool on_terminal() { return isatty(STDERR_FILENO) == 1; }

size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

// Not fmt::print, which throws: a closed terminal must not end a run.
void replace_line(const std::string& text) { std::fputs(((on_terminal() ? "\r\x1b[K" : "") + text).c_str(), stderr); }

}  // namespace

std::string format_duration(double seconds) {
  const int64_t whole = std::llround(seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

std::string counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void say(std::string_view line) {
  if (!quiet) warn(line);
}

void keep_quiet() { quiet = true; }

void warn(std::string_view line) { replace_line(fmt::format("{}\n", line)); }

Progress::Progress(std::string unit, int64_t total, int64_t done)
    : unit_(std::move(unit)), total_(total), first_(done), done_(done) {}

Progress::~Progress() {
  if (!quiet) replace_line("");
}

void Progress::advance() {
  const std::lock_guard lock(mutex_);
  show(++done_);
}

void Progress::show(int64_t done, std::string_view detail) {
  if (quiet) return;
  if (done <= first_ || since_shown_.seconds() < (on_terminal() ? kSecondsBetweenBars : kSecondsBetweenLines)) return;
  since_shown_ = {};
  const double rate = static_cast<double>(done - first_) / since_start_.seconds();
  const std::string line =
      fmt::format("{}/{} {}  {}{}{:.{}f}/s  {} left", done, total_, unit_, detail, detail.empty() ? "" : "  ", rate,
                  rate < 10 ? 2 : 0, format_duration(static_cast<double>(total_ - done) / rate));
  if (!on_terminal()) return say(line);
  const std::string filled(kBarLength * done / total_, '=');
  // A line that wraps could not be replaced.
  replace_line(fmt::format("[{:<{}}] {}", filled, kBarLength, line).substr(0, terminal_width() - 1));
}

}  // namespace inkmend
