// Helpers for tests of pages and of messages.
#pragma once

#include <doctest/doctest.h>
#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <opencv2/core.hpp>
#include <sstream>
#include <stdexcept>
#include <string>

namespace inkmend {

inline bool same_pixels(const cv::Mat& a, const cv::Mat& b) {
  return a.size() == b.size() && a.type() == b.type() && cv::norm(a, b, cv::NORM_INF) == 0;
}

inline cv::Mat random_pixels(cv::Size size, int type, uint64_t seed) {
  cv::Mat pixels(size, type);
  cv::RNG(seed).fill(pixels, cv::RNG::UNIFORM, 0, 256);
  return pixels;
}

inline std::string bytes_of(const std::filesystem::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return bytes.str();
}

// Checks that `action` throws std::runtime_error, with each of `parts` in the message.
template <class Action>
void check_refused(Action action, std::initializer_list<std::string> parts) {
  std::string message = "(nothing was thrown)";
  try {
    action();
  } catch (const std::runtime_error& error) {
    message = error.what();
  }
  for (const std::string& part : parts) CHECK_MESSAGE(message.find(part) != message.npos, message, " lacks ", part);
}

// Sets how many threads OpenCV uses while it lives.
struct ThreadCount {
  explicit ThreadCount(int count) { cv::setNumThreads(count); }
  ThreadCount(const ThreadCount&) = delete;
  ThreadCount& operator=(const ThreadCount&) = delete;
  ~ThreadCount() { cv::setNumThreads(before); }
  int before = cv::getNumThreads();
};

// Sends standard error to a file while it lives.
class CapturedStderr {
 public:
  explicit CapturedStderr(const std::filesystem::path& file) {
    const int target = creat(file.c_str(), 0600);
    dup2(target, STDERR_FILENO);
    close(target);
  }
  CapturedStderr(const CapturedStderr&) = delete;
  CapturedStderr& operator=(const CapturedStderr&) = delete;
  ~CapturedStderr() {
    dup2(original_, STDERR_FILENO);
    close(original_);
  }

 private:
  int original_ = dup(STDERR_FILENO);
};

}  // namespace inkmend
