// A self-contained page that shows the most doubtful fields first, each beside its scan.
#pragma once
#include <mutex>
#include <set>

#include "experiments/doubt/field_ink.h"
#include "experiments/doubt/values.h"

namespace inkmend {

inline constexpr size_t kMaxFieldsToReview = 1000;

// Keeps the HTML of the most doubtful fields. Entries sort as text, by confidence and then by place.
class ReviewEntries {
 public:
  // Threads may call this at once.
  void add(const PageValues& values, const FilledPage& page);
  void add(std::string entry);

  std::vector<std::string> all() const { return {entries_.begin(), entries_.end()}; }

 private:
  std::mutex mutex_;
  std::set<std::string> entries_;
};

// `earlier` counts the other pages of values.csv.
std::string review_page(const ReviewEntries& entries, const std::vector<PageValues>& pages, size_t earlier = 0);

bool is_review_page(const std::filesystem::path& file);

// Whether it is one, and shows a field of one of these pages.
bool reviews_any_of(const std::filesystem::path& file, const std::set<std::string>& names);

}  // namespace inkmend
