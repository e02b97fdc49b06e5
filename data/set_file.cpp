#include "data/set_file.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <opencv2/core/utility.hpp>
#include <set>

#include "data/files/atomic_folder.h"
#include "data/parallel.h"

namespace inkmend {
namespace {

namespace fs = std::filesystem;

std::string key_of(int index) { return fmt::format("{:06}", index); }

void in_batches(const std::function<int(Split)>& size, const PageProgress& progress,
                const std::function<void(Split, int first, int count)>& work) {
  // Making a large page takes about 200 MB, so even a large machine works on few at once.
  const int at_once = std::clamp(2 * cv::getNumThreads(), 1, 16);
  int done = 0, total = 0;
  for (const Split split : kSplits) total += size(split);
  for (const Split split : kSplits) {
    for (int first = 0, end = size(split); first < end; first += at_once) {
      const int count = std::min(at_once, end - first);
      work(split, first, count);
      for (int i = 0; progress && i < count; ++i) progress(++done, total);
    }
  }
}

// For a file that may well be whole, which nobody should be told to delete.
[[noreturn]] void refuse(const fs::path& path, std::string_view reason) {
  throw std::runtime_error(fmt::format("cannot read {}: {}", path.string(), reason));
}

const fs::path& readable(const fs::path& path) {
  if (access(path.c_str(), R_OK) == 0) return path;
  refuse(path, (errno == ENOENT ? "there is no such file" : std::strerror(errno)) + std::string("; check the path"));
}

}  // namespace

void write_set_file(const fs::path& file, const SetFormat& format, const std::map<std::string, std::string>& texts,
                    const std::function<int(Split)>& size, const std::function<PageStore(Split, int)>& make,
                    const PageProgress& progress) {
  Hdf5Group::write_file(file, [&](const Hdf5Group& root) {
    root.set("format", format.name);
    root.set("format_version", format.version);
    for (const auto& [name, text] : texts) root.set(name, text);
    std::map<Split, Hdf5Group> groups;
    for (const Split split : kSplits) groups.emplace(split, root.create_group(std::string(split_name(split))));
    in_batches(size, progress, [&](Split split, int first, int count) {
      std::vector<PageStore> batch(count);
      for_each_in_parallel(count, [&](int i) { batch[i] = make(split, first + i); });
      for (int i = 0; i < count; ++i) batch[i](groups.at(split).create_group(key_of(first + i)));
    });
  });
}

StoredSet::StoredSet(const fs::path& path, const SetFormat& format)
    : path_(readable(path)), root_(naming_file([&] { return Hdf5Group::open_file(path); })) {
  if (naming_file([&] { return !root_.has("format") || root_.text("format") != format.name; })) {
    refuse(path, fmt::format("it is not {}; name another file or folder", format.in_words));
  }
  const double version = naming_file([&] { return root_.number("format_version"); });
  if (version == static_cast<double>(format.version)) return;
  refuse(path,
         fmt::format("its format is version {}, and this inkmend reads {}; upgrade inkmend", version, format.version));
}

std::string StoredSet::text(const std::string& name) const {
  return naming_file([&] { return root_.text(name); });
}

int StoredSet::size(Split split) const {
  return naming_file([&] { return root_.group(std::string(split_name(split))).size(); });
}

StoredPage StoredSet::page(Split split, int index) const {
  const Hdf5Group group = root_.group(fmt::format("{}/{}", split_name(split), key_of(index)));
  const std::string name = group.text("name");
  if (fs::path(name).is_absolute() || ("/" + name + "/").find("/../") != name.npos) {
    throw std::runtime_error(fmt::format("the page name {} leaves its folder", name));
  }
  return {split, index, name, group};
}

void StoredSet::for_each_page(const std::function<PageWork(const StoredPage&)>& read,
                              const PageProgress& progress) const {
  const auto work_on = [&](Split split, int first, int count) {
    std::vector<PageWork> batch;
    for (int i = first; i < first + count; ++i) {
      if (PageWork work = naming_file([&] { return read(page(split, i)); })) batch.push_back(std::move(work));
    }
    if (!batch.empty()) for_each_in_parallel(static_cast<int>(batch.size()), [&](int i) { batch[i](); });
  };
  in_batches([&](Split split) { return size(split); }, progress, work_on);
}

PairSet StoredSet::load_pairs(const std::function<PairReading(const StoredPage&)>& read) const {
  std::map<Split, std::vector<PagePair>> pairs;
  for_each_page([&](const StoredPage& page) -> PageWork {
    PairReading reading = read(page);
    if (!reading) return {};
    std::vector<PagePair>& split = pairs[page.split];
    split.emplace_back();
    return [this, &split, at = split.size() - 1, reading = std::move(reading)] { split[at] = naming_file(reading); };
  });
  return {std::move(pairs[Split::kTrain]), std::move(pairs[Split::kVal]), std::move(pairs[Split::kTest])};
}

void StoredSet::export_pages(const fs::path& folder, const PageExport& read, const PageProgress& progress) const {
  require_no_other_pages(folder);
  std::map<Split, AtomicFolder> splits;
  for (const Split split : kSplits) splits.emplace(split, folder / split_name(split));
  for_each_page([&](const StoredPage& page) { return read(page, splits.at(page.split).place()); }, progress);
  // Pairs can do without val, but not without train.
  for (const Split split : {Split::kVal, Split::kTest, Split::kTrain}) splits.at(split).finish();
}

// Pages left in FOLDER/SPLIT/clean from another set would be trained and tested on with this one's.
void StoredSet::require_no_other_pages(const fs::path& folder) const {
  std::set<fs::path> ours;
  for_each_page([&](const StoredPage& page) -> PageWork {
    ours.insert(folder / split_name(page.split) / "clean" / (page.name + ".png"));
    return {};
  });
  for (const Split split : kSplits) {
    if (!fs::exists(folder / split_name(split) / "clean")) continue;
    for (const fs::path& file : fs::recursive_directory_iterator(folder / split_name(split) / "clean")) {
      if (file.extension() != ".png" || ours.contains(file)) continue;
      throw std::runtime_error(fmt::format("{} belongs to another set; export to an empty folder", file.string()));
    }
  }
}

}  // namespace inkmend
