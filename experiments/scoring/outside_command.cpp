#include "experiments/scoring/outside_command.h"

#include <fmt/format.h>
#include <glib.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "data/pages/page_writer.h"
#include "data/text/saved_text.h"
#include "data/text/unicode.h"
#include "experiments/process/child_process.h"
#include "experiments/process/private_folder.h"
#include "experiments/process/progress.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

constexpr int kImagesInCall = 200;
constexpr uintmax_t kMaxOutputBytes = 1 << 20, kMaxErrorBytes = 64 << 20;
constexpr std::streamoff kQuotedErrorBytes = 400;

std::string last_words_in(const fs::path& file) {
  std::ifstream in(file, std::ios::ate);
  in.seekg(std::max<std::streamoff>(0, in.tellg() - kQuotedErrorBytes));
  const std::string end(std::istreambuf_iterator<char>(in), {});
  const std::string words = collapse_spaces(end);
  return words.empty() ? "" : ", after saying: " + words;
}

// In one pass, so that braces in a value stay as they are.
std::string with_values(std::string_view word, const std::map<std::string, std::string>& values) {
  std::string filled;
  while (!word.empty()) {
    const auto named =
        std::find_if(values.begin(), values.end(), [&](const auto& value) { return word.starts_with(value.first); });
    filled += named == values.end() ? word.substr(0, 1) : named->second;
    word.remove_prefix(named == values.end() ? 1 : named->first.size());
  }
  return filled;
}

}  // namespace

Submission submission_of(const cv::Mat& version, const PagePair& pair) {
  return {pair.name, convert_colour(version, colour_for_channels(pair.clean.channels())), pair.clean, pair.dpi};
}

CommandRunner::CommandRunner(std::string key, OutsideCommand command, std::map<std::string, std::string> values)
    : key_(std::move(key)), command_(std::move(command)), values_(std::move(values)) {
  const std::vector<std::string>& words = command_.words;
  const bool takes_many = capacity() > 1;
  if (takes_many == mentions("{image}") || mentions(takes_many ? "{clean}" : "{cleans}")) {
    fail("{} must have either {{image}}, which goes with {{clean}}, or {{images}}, which goes with {{cleans}}", key_);
  }
  for (const std::string list : {"{images}", "{cleans}"}) {
    const auto is_part = [&](const std::string& word) { return word != list && word.find(list) != word.npos; };
    if (std::any_of(words.begin(), words.end(), is_part)) fail("{}: {} must be an item of its own", key_, list);
  }
  if (!command_.folder.empty() && !fs::is_directory(command_.folder)) {
    fail("{} is to run in {}, which is no folder; set the key `folder` beside it", key_, command_.folder.string());
  }
  const bool is_path = words[0].find('/') != std::string::npos;
  const std::string program = is_path ? (command_.folder / words[0]).string() : words[0];
  g_autofree char* found = g_find_program_in_path(program.c_str());
  if (!found) {
    fail("{}: \"{}\" is no program{}; install it or give its path, with each argument as an item of its own", key_,
         program, is_path ? " that may be run" : " on the PATH");
  }
}

bool CommandRunner::mentions(std::string_view placeholder) const {
  return std::any_of(command_.words.begin(), command_.words.end(),
                     [&](const std::string& word) { return word.find(placeholder) != word.npos; });
}

int CommandRunner::capacity() const { return mentions("{images}") ? kImagesInCall : 1; }

void CommandRunner::fail_on(const std::string& pages, const std::string& why) const {
  fail("{} ({}) failed on {}: it {}", key_, fmt::join(command_.words, " "), pages, why);
}

std::vector<std::string> CommandRunner::arguments(const std::vector<std::string>& images,
                                                  const std::vector<std::string>& cleans) const {
  std::map<std::string, std::string> values = values_;
  values["{image}"] = images[0];
  values["{clean}"] = cleans[0];
  std::vector<std::string> filled;
  for (const std::string& word : command_.words) {
    if (word == "{images}" || word == "{cleans}") {
      const std::vector<std::string>& files = word == "{images}" ? images : cleans;
      filled.insert(filled.end(), files.begin(), files.end());
      continue;
    }
    filled.push_back(with_values(word, values));
  }
  return filled;
}

std::string CommandRunner::output_of(const std::vector<std::string>& arguments, const fs::path& scratch, int count,
                                     const std::string& pages) const {
  const fs::path output = scratch / "output", errors = scratch / "errors";
  const double limit = command_.seconds * count;
  std::unique_lock turn(*turn_, std::defer_lock);
  if (capacity() > 1) turn.lock();  // such a command is slow to start, and may fill the memory with a model
  const Stopwatch stopwatch;
  std::optional<ChildProcess> child;
  try {
    child.emplace(Invocation{.arguments = arguments, .output = output, .errors = errors, .folder = command_.folder});
  } catch (const std::runtime_error& error) {
    fail_on(pages, fmt::format("did not run ({})", error.what()));
  }
  for (std::optional<ProcessEnd> end; !end;) {
    end = child->wait_for(0.02);
    if (fs::file_size(output) > kMaxOutputBytes || fs::file_size(errors) > kMaxErrorBytes) {
      fail_on(pages,
              fmt::format("printed over {} MiB, or {} MiB of messages", kMaxOutputBytes >> 20, kMaxErrorBytes >> 20));
    }
    if (end && !end->succeeded()) fail_on(pages, end->describe() + last_words_in(errors));
    if (!end && stopwatch.seconds() > limit) {
      fail_on(pages, fmt::format("was stopped at its limit of {} s (the key `seconds` beside it){}", limit,
                                 last_words_in(errors)));
    }
  }
  child.reset();
  // A command that ignores a failed write would seem to have read nothing. A file system may tell no size at all.
  if (const fs::space_info room = fs::space(scratch); room.available == 0 && room.capacity > 0) {
    fail("cannot write {}: No space left on device; set TMPDIR", output.string());
  }
  try {
    return read_saved_text(output);
  } catch (const std::runtime_error&) {
    fail_on(pages, "printed something that is not UTF-8 text");
  }
}

std::vector<std::string> CommandRunner::run(int count, const std::function<Submission(int)>& submission) const {
  if (count == 0) return {};
  const PrivateFolder scratch;  // since it holds the user's pages
  std::vector<std::string> names, images, cleans;
  for (int i = 0; i < count; ++i) {
    const Submission next = submission(i);
    names.push_back(next.page);
    write_png(images.emplace_back(scratch.path() / fmt::format("image-{}.png", i + 1)), next.image, next.dpi);
    cleans.emplace_back(scratch.path() / fmt::format("clean-{}.png", i + 1));
    if (needs_clean()) write_png(cleans.back(), next.clean, next.dpi);
  }
  const std::string pages = names.front() + (names.front() == names.back() ? "" : " to " + names.back());
  const std::string output = output_of(arguments(images, cleans), scratch.path(), count, pages);
  if (count == 1) return {output};
  std::vector<std::string> lines;
  std::istringstream in(output);
  for (std::string line; std::getline(in, line);) lines.push_back(line + "\n");
  if (std::ssize(lines) != count) {
    fail_on(pages, fmt::format("printed {} for {}, and must print one for each", counted(std::ssize(lines), "line"),
                               counted(count, "image")));
  }
  return lines;
}

}  // namespace inkmend
