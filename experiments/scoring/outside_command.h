// Runs a user's command on images, which it gets as PNG files.
#pragma once
#include <functional>
#include <memory>
#include <mutex>

#include "data/pairs.h"
#include "experiments/scoring/measure_settings.h"

namespace inkmend {

struct Submission {
  std::string page;  // for messages
  cv::Mat image, clean{};
  double dpi = 0;
};

// In the colour of the clean page.
Submission submission_of(const cv::Mat& version, const PagePair& pair);

// {image} and {clean} stand for the files of one submission. A command with {images}, and perhaps {cleans}, gets those
// of many at once, and prints a line for each, unless there is just one.
class CommandRunner {
 public:
  // `key` names it in messages, and `values` fill further placeholders. Throws unless it can be run.
  CommandRunner(std::string key, OutsideCommand command, std::map<std::string, std::string> values = {});

  // How many submissions one call can take.
  int capacity() const;
  bool needs_clean() const { return mentions("{clean}") || mentions("{cleans}"); }
  // What one call printed for each, as UTF-8. Threads may call it at once; calls with {images} take turns.
  std::vector<std::string> run(int count, const std::function<Submission(int)>& submission) const;

  [[noreturn]] void fail_on(const std::string& pages, const std::string& why) const;

 private:
  bool mentions(std::string_view placeholder) const;
  std::vector<std::string> arguments(const std::vector<std::string>& images,
                                     const std::vector<std::string>& cleans) const;
  std::string output_of(const std::vector<std::string>& arguments, const std::filesystem::path& scratch, int count,
                        const std::string& pages) const;

  std::string key_;
  OutsideCommand command_;
  std::map<std::string, std::string> values_;
  std::shared_ptr<std::mutex> turn_ = std::make_shared<std::mutex>();
};

}  // namespace inkmend
