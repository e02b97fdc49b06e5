// What the HDF5 files of made-up sets share: a format, a recipe, and a group /SPLIT/NNNNNN for each page.
// HDF5 is only ever called on the caller's thread, and the work on pixels is spread over all, a few pages at a time.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <stdexcept>

#include "data/files/hdf5_group.h"
#include "data/pairs.h"
#include "data/splits.h"

namespace inkmend {

// Called on the caller's thread.
using PageProgress = std::function<void(int done, int total)>;

struct SetFormat {
  const char* name;
  int64_t version;
  const char* in_words;  // as in "a manuscript set"
};

// Fills a page's group, and must set its "name".
using PageStore = std::function<void(const Hdf5Group&)>;

// Writes atomically. `make` runs in parallel, and the bytes do not depend on the number of threads.
// `texts` are the root's attributes, of which "recipe" is one.
void write_set_file(const std::filesystem::path& file, const SetFormat& format,
                    const std::map<std::string, std::string>& texts, const std::function<int(Split)>& size,
                    const std::function<PageStore(Split, int index)>& make, const PageProgress& progress);

struct StoredPage {
  Split split;
  int index;
  std::string name;
  Hdf5Group group;
};

// What remains to do for a page once its group has been read; empty for nothing. They must not keep the group.
using PageWork = std::function<void()>;
using PairReading = std::function<PagePair()>;
using PageExport = std::function<PageWork(const StoredPage&, const std::filesystem::path& folder_of_split)>;

class StoredSet {
 public:
  StoredSet(const std::filesystem::path& path, const SetFormat& format);

  std::string text(const std::string& name) const;

  // Calls `read` for each page in turn, and what it returns in parallel.
  void for_each_page(const std::function<PageWork(const StoredPage&)>& read, const PageProgress& progress = {}) const;
  PairSet load_pairs(const std::function<PairReading(const StoredPage&)>& read) const;

  // The same, for work that fills FOLDER/{train,val,test}. They can be loaded as pairs only once all pages are there.
  void export_pages(const std::filesystem::path& folder, const PageExport& read, const PageProgress& progress) const;

  template <class Read>
  std::invoke_result_t<Read> naming_file(Read read) const {
    try {
      return read();
    } catch (const std::runtime_error& error) {
      throw std::runtime_error("cannot read " + path_.string() + ": " + error.what() +
                               "; delete it, and make the set again");
    }
  }

 private:
  int size(Split split) const;
  StoredPage page(Split split, int index) const;
  void require_no_other_pages(const std::filesystem::path& folder) const;

  std::filesystem::path path_;
  Hdf5Group root_;
};

}  // namespace inkmend
