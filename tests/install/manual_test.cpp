// The manual names only pages, headings, configs and options that exist.
#include <doctest/doctest.h>
#include <glib.h>

#include <filesystem>
#include <map>
#include <regex>
#include <set>
#include <string>
#include <vector>

namespace {

namespace fs = std::filesystem;

std::string text_of(const fs::path& file) {
  g_autofree char* text = nullptr;
  REQUIRE(g_file_get_contents(file.c_str(), &text, nullptr, nullptr));
  return text;
}

std::map<fs::path, std::string> manual() {
  const fs::path root = INKMEND_SOURCE;
  std::map<fs::path, std::string> pages;
  for (const char* name : {"README.md", "CHANGELOG.md"}) pages[root / name] = text_of(root / name);
  for (const fs::path& file : fs::recursive_directory_iterator(root / "docs")) {
    if (file.extension() == ".md") pages[file] = text_of(file);
  }
  return pages;
}

// The first group of each match.
std::vector<std::string> find_all(const std::string& text, const char* pattern) {
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), {}};
}

std::set<std::string> anchors_of(const std::string& page) {
  std::set<std::string> anchors;
  for (const std::string& heading : find_all("\n" + page, "\n#+ (.*)")) {
    std::string anchor;
    for (const char c : heading) {
      if (c == ' ' || c == '-' || c == '_' || g_ascii_isalnum(c)) anchor += c == ' ' ? '-' : g_ascii_tolower(c);
    }
    anchors.insert(anchor);
  }
  return anchors;
}

std::string help_of(const std::string& command) {
  g_autofree char* program = g_shell_quote(INKMEND_BUILD "/inkmend");
  g_autofree char* help = nullptr;
  REQUIRE(g_spawn_command_line_sync((program + (" " + command) + " --help").c_str(), &help, nullptr, nullptr, nullptr));
  return help;
}

TEST_CASE("every link and shipped config in the manual exists") {
  for (const auto& entry : manual()) {
    const fs::path& page = entry.first;
    for (const std::string& link : find_all(entry.second, R"(\]\(([^):]+)\))")) {
      INFO(page.string(), ": ", link);
      const size_t hash = link.find('#');
      const fs::path target = hash == 0 ? page : page.parent_path() / link.substr(0, hash);
      CHECK(fs::exists(target));
      if (hash != std::string::npos) CHECK(anchors_of(text_of(target)).contains(link.substr(hash + 1)));
    }
    for (const std::string& config : find_all(entry.second, R"((configs/[a-z/.-]+\.yaml))")) {
      CHECK_MESSAGE(fs::exists(fs::path(INKMEND_SOURCE) / config), page.string(), ": ", config);
    }
  }
}

TEST_CASE("every option of a command in the manual is in that command's help, which has an example") {
  std::map<std::string, std::set<std::string>> options;
  for (const auto& entry : manual()) {
    for (const std::string& line : find_all(entry.second, R"((?:\n    |`|build/)inkmend ([a-z]+(?:\\\n|[^\n`])*))")) {
      const std::vector<std::string> given = find_all(line, " (--[a-z-]+)");
      options[line.substr(0, line.find(' '))].insert(given.begin(), given.end());
    }
  }
  CHECK(options.size() == 8);
  for (const auto& entry : options) {
    const std::string help = help_of(entry.first);
    CHECK_MESSAGE(help.find("Example:\n  inkmend " + entry.first) != std::string::npos, entry.first);
    for (const std::string& option : entry.second) {
      CHECK_MESSAGE(help.find(option + " ") != std::string::npos, entry.first, " ", option);
    }
  }
}

}  // namespace
