#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>

#include "data/pages/page_folder.h"
#include "data/pairs.h"
#include "data/parallel.h"
#include "data/text/unicode.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;
using Problems = std::vector<std::string>;

// By the name in NFC, because macOS and Linux spell an accent differently.
using PagesByName = std::map<std::string, NamedPage>;

std::string describe(const NamedPage& page) {
  const std::string file = page.where.file.string();
  return page.pages_in_file == 1 ? file
                                 : fmt::format("page {} of {} in {}", page.where.index + 1, page.pages_in_file, file);
}

PagesByName name_pages(const fs::path& root, Problems& problems) {
  const bool is_folder = fs::is_directory(root);
  const std::vector<fs::path> files = is_folder ? list_page_files(root) : std::vector{root};
  std::vector<int> counts(files.size());
  Problems unreadable(files.size());
  for_each_in_parallel(static_cast<int>(files.size()), [&](int i) {
    try {
      counts[i] = PageFile(files[i]).page_count();
    } catch (const std::runtime_error& error) {
      unreadable[i] = error.what();
      counts[i] = 1;  // so that its partner is not reported too
    }
  });

  PagesByName pages;
  for (size_t i = 0; i < files.size(); ++i) {
    if (!unreadable[i].empty()) problems.push_back(unreadable[i]);
    const fs::path stem = is_folder ? files[i].lexically_relative(root).replace_extension() : root.stem();
    for (int index = 0; index < counts[i]; ++index) {
      const NamedPage page{page_name(stem.string(), index), {files[i], index}, counts[i]};
      const auto [slot, is_new] = pages.emplace(to_nfc(page.name), page);
      if (is_new) continue;
      problems.push_back(
          fmt::format("{} and {} are both named {}; rename one", describe(slot->second), describe(page), page.name));
    }
  }
  return pages;
}

void report_unpartnered(const PagesByName& pages, const PagesByName& others, const fs::path& others_root,
                        Problems& problems) {
  const size_t first = problems.size();
  for (const auto& [key, page] : pages) {
    if (others.contains(key)) continue;
    problems.push_back(fmt::format("{} has no partner named {} in {}; add one or remove it", describe(page), page.name,
                                   others_root.string()));
  }
  std::sort(problems.begin() + static_cast<ptrdiff_t>(first), problems.end(), natural_less);
}

// Drops the files of a folder that share no name with the pages of a single file.
void keep_partners_of(const PagesByName& single_file, PagesByName& folder) {
  std::set<fs::path> partners;
  for (const auto& [key, page] : folder) {
    if (single_file.contains(key)) partners.insert(page.where.file);
  }
  std::erase_if(folder, [&](const auto& entry) { return !partners.contains(entry.second.where.file); });
}

std::vector<PairLocation> match_files(const fs::path& degraded, const fs::path& clean) {
  const int count = PageFile(degraded).page_count(), clean_count = PageFile(clean).page_count();
  if (count != clean_count) {
    throw std::runtime_error(fmt::format("{} has {} page(s) but {} has {}; give files with the same pages, or a folder",
                                         degraded.string(), count, clean.string(), clean_count));
  }
  std::vector<PairLocation> pairs;
  pairs.reserve(count);
  for (int i = 0; i < count; ++i) pairs.push_back({page_name(clean.stem().string(), i), {degraded, i}, {clean, i}});
  return pairs;
}

void require_none(const Problems& problems, std::string message) {
  if (problems.empty()) return;
  for (const std::string& problem : problems) message += "\n  " + problem;
  throw std::runtime_error(message);
}

}  // namespace

std::vector<NamedPage> list_pages(const fs::path& root) {
  Problems problems;
  std::vector<NamedPage> pages;
  for (const auto& [key, page] : name_pages(root, problems)) pages.push_back(page);
  require_none(problems, fmt::format("cannot use the pages of {}:", root.string()));
  std::sort(pages.begin(), pages.end(), [](const auto& a, const auto& b) { return natural_less(a.name, b.name); });
  return pages;
}

std::vector<PairLocation> match_pairs(const fs::path& degraded, const fs::path& clean) {
  for (const fs::path& side : {degraded, clean}) {
    std::error_code reason;
    if (fs::exists(fs::status(side, reason))) continue;
    throw std::runtime_error(fmt::format("cannot read {}: {}; check the path", side.string(), reason.message()));
  }
  if (!fs::is_directory(degraded) && !fs::is_directory(clean)) return match_files(degraded, clean);

  Problems problems;
  PagesByName inputs = name_pages(degraded, problems), targets = name_pages(clean, problems);
  if (!fs::is_directory(clean)) keep_partners_of(targets, inputs);
  if (!fs::is_directory(degraded)) keep_partners_of(inputs, targets);
  report_unpartnered(inputs, targets, clean, problems);
  report_unpartnered(targets, inputs, degraded, problems);
  require_none(problems, fmt::format("cannot pair {} with {}:", degraded.string(), clean.string()));

  std::vector<PairLocation> pairs;
  for (const auto& [key, target] : targets) pairs.push_back({target.name, inputs.at(key).where, target.where});
  std::sort(pairs.begin(), pairs.end(), [](const auto& a, const auto& b) { return natural_less(a.name, b.name); });
  return pairs;
}

}  // namespace inkmend
