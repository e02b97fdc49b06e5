#include "data/pages/page_folder.h"

#include <fmt/core.h>
#include <strings.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <stdexcept>

#include "data/pages/page_writer.h"
#include "data/pages/searchable_pdf.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

// Those after ".pdf" cannot be read. They are listed so that they are refused by name, not passed over.
constexpr const char* kExtensions[] = {".png",  ".jpg", ".jpeg", ".jpe",  ".jfif", ".tif",  ".tiff",
                                       ".webp", ".bmp", ".pbm",  ".pgm",  ".ppm",  ".pnm",  ".pdf",
                                       ".gif",  ".jp2", ".jxl",  ".heic", ".heif", ".avif", ".djvu"};

bool is_page_file(const fs::path& path) {
  const std::string extension = path.extension().string();
  return std::any_of(std::begin(kExtensions), std::end(kExtensions),
                     [&](const char* known) { return strcasecmp(known, extension.c_str()) == 0; });
}

// Where Synology, Windows, macOS and Linux keep thumbnails, deleted files and the like.
constexpr std::string_view kSystemFolders[] = {
    "@eaDir", "#recycle", "$RECYCLE.BIN", "$Recycle.Bin", "System Volume Information", "__MACOSX", "lost+found"};

bool is_hidden(const std::string& name) {
  return name.starts_with('.') || std::count(std::begin(kSystemFolders), std::end(kSystemFolders), name) > 0;
}

// `entered` are the folders on the way down to this one, which is their last.
void add_page_files(const std::vector<fs::path>& entered, std::vector<fs::path>& files) {
  std::error_code reason, dangling;
  for (fs::directory_iterator entry(entered.back(), reason); entry != end(entry); entry.increment(reason)) {
    const fs::path& path = entry->path();
    if (is_hidden(path.filename().string())) continue;
    const auto is_below = [&](const fs::path& folder) { return lies_in(folder, path); };
    if (!entry->is_directory(dangling)) {
      if (is_page_file(path)) files.push_back(path);
    } else if (!entry->is_symlink() || std::none_of(entered.begin(), entered.end(), is_below)) {
      std::vector<fs::path> further = entered;
      further.push_back(path);
      add_page_files(further, files);
    }
  }
  if (!reason) return;
  throw std::runtime_error(
      fmt::format("cannot list {}: {}; check the path and its permissions", entered.back().string(), reason.message()));
}

// What `restore` has written beside a page is not another page.
void drop_extras(std::vector<fs::path>& files) {
  std::set<fs::path> maps, pdfs;
  for (const fs::path& file : files) {
    if (file.extension() != ".png") continue;
    maps.insert(uncertainty_map_of(file));
    pdfs.insert(fs::path(file).replace_extension(".pdf"));
  }
  std::erase_if(files, [&](const fs::path& file) {
    return (maps.contains(file) && was_written_by(file, kRestoredBy)) ||
           (pdfs.contains(file) && is_own_searchable_pdf(file));
  });
}

// Sorts byte by byte into natural order: letters in lower case, each number behind its count of digits.
std::string sort_key(std::string_view name) {
  std::string key;
  while (!name.empty()) {
    const size_t digits = std::min(name.find_first_not_of("0123456789"), name.size());
    if (digits == 0) {
      key += static_cast<char>(std::tolower(static_cast<unsigned char>(name[0])));
    } else {
      const size_t zeros = std::min(name.find_first_not_of('0'), digits);
      key.append({'0', static_cast<char>(digits - zeros)}).append(name.substr(zeros, digits - zeros));
    }
    name.remove_prefix(std::max<size_t>(digits, 1));
  }
  return key;
}

}  // namespace

bool natural_less(std::string_view a, std::string_view b) {
  return std::pair(sort_key(a), a) < std::pair(sort_key(b), b);
}

std::vector<fs::path> list_page_files(const fs::path& folder) {
  std::vector<fs::path> files;
  add_page_files({folder}, files);
  if (files.empty()) {
    throw std::runtime_error(
        fmt::format("{} holds no pages; put PNG, JPEG, TIFF, WebP, BMP, PNM or PDF files there", folder.string()));
  }
  drop_extras(files);
  std::sort(files.begin(), files.end(),
            [](const fs::path& a, const fs::path& b) { return natural_less(a.native(), b.native()); });
  return files;
}

bool lies_in(const fs::path& path, const fs::path& folder) {
  std::error_code ignored;
  const auto resolved = [&](const fs::path& name) { return fs::weakly_canonical(fs::absolute(name), ignored); };
  const fs::path way = resolved(path).lexically_relative(resolved(folder));
  return !way.empty() && *way.begin() != "..";
}

std::string page_name(std::string_view stem, int index) {
  return index == 0 ? std::string(stem) : fmt::format("{}-{}", stem, index + 1);
}

}  // namespace inkmend
