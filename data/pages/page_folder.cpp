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

// Synology drives keep their thumbnails in @eaDir.
bool is_hidden(const std::string& name) { return name.starts_with('.') || name == "@eaDir"; }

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
  try {
    fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink);
    for (; entry != end(entry); ++entry) {
      if (is_hidden(entry->path().filename().string())) {
        entry.disable_recursion_pending();
      } else if (is_page_file(entry->path()) && !entry->is_directory()) {
        files.push_back(entry->path());
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw std::runtime_error(fmt::format("cannot list {}: {}; check the path and the permissions of its subfolders",
                                         folder.string(), error.code().message()));
  }
  if (files.empty()) {
    throw std::runtime_error(
        fmt::format("{} holds no pages; put PNG, JPEG, TIFF, WebP, BMP, PNM or PDF files there", folder.string()));
  }
  drop_extras(files);
  std::sort(files.begin(), files.end(),
            [](const fs::path& a, const fs::path& b) { return natural_less(a.native(), b.native()); });
  return files;
}

std::string page_name(std::string_view stem, int index) {
  return index == 0 ? std::string(stem) : fmt::format("{}-{}", stem, index + 1);
}

}  // namespace inkmend
