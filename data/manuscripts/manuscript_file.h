// Manuscript sets in HDF5, laid out as docs/reference/manuscripts.md says. Call these from one thread at a time.
#pragma once

#include <filesystem>

#include "data/manuscripts/manuscript.h"
#include "data/set_file.h"

namespace inkmend {

inline constexpr SetFormat kManuscriptSet{"inkmend manuscripts", 1, "a manuscript set"};

// Makes the set in parallel and writes it atomically, holding only a few pages at a time.
// The bytes do not depend on the number of threads.
void write_manuscript_file(const std::filesystem::path& file, const ManuscriptConfig& config,
                           const PageProgress& progress = {});

PairSet load_manuscript_file(const std::filesystem::path& file, std::optional<Split> only = {});

// Writes FOLDER/{train,val,test}/{degraded,clean}/NAME.png and text/NAME.txt, which load_pair_set reads.
void export_manuscript_file(const std::filesystem::path& file, const std::filesystem::path& folder,
                            const PageProgress& progress = {});

}  // namespace inkmend
