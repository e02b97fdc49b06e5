#include "nn/page_pool.h"

#include <array>
#include <map>

#include "kernels/core/error.h"
#include "kernels/sample/sample.h"

namespace inkmend {
namespace {

std::array<PageView, kPageRoles> roles(const Example& e) { return {e.degraded, e.clean, e.blank, e.mask}; }
int64_t bytes_of(const PageView& page) { return int64_t{page.height} * page.width * page.channels; }

void upload_planes(Device& device, const PageView& page, std::byte* to) {
  if (page.channels == 1) return device.copy_in(to, page.pixels, bytes_of(page));
  const int64_t area = bytes_of(page) / page.channels;
  std::vector<uint8_t> plane(area);
  for (int c = 0; c < page.channels; ++c) {
    for (int64_t i = 0; i < area; ++i) plane[i] = page.pixels[i * page.channels + c];
    device.copy_in(to + c * area, plane.data(), area);
  }
}

// The dark side of edges of the clean page's strokes, spread evenly over them. On a form, only those of what has been
// filled in.
std::vector<Spot> ink_spots(const Example& example) {
  constexpr int kStride = 3, kLeastEdge = 40, kMostSpots = 512;
  const PageView &clean = example.clean, &blank = example.blank;
  const auto level = [&](int y, int x) {
    const int64_t pixel = int64_t{y} * clean.width + x;
    return clean.pixels[pixel * clean.channels + clean.channels / 2] - (blank.pixels ? blank.pixels[pixel] : 0);
  };
  std::vector<Spot> edges, spots;
  for (int y = 0; y < clean.height; y += kStride) {
    for (int x = 0; x + kStride < clean.width; x += kStride) {
      const int rise = level(y, x + kStride) - level(y, x);
      if (std::abs(rise) > kLeastEdge) edges.push_back({y, rise > 0 ? x : x + kStride});
    }
  }
  const int64_t count = std::min<int64_t>(std::ssize(edges), kMostSpots);
  spots.reserve(count);
  for (int64_t i = 0; i < count; ++i) spots.push_back(edges[i * std::ssize(edges) / count]);
  return spots;
}

}  // namespace

PagePool::PagePool(Device& device, std::span<const Example> examples, const std::function<void(size_t example)>& copied)
    : size_(static_cast<int>(examples.size())) {
  if (examples.empty()) fail("there are no pages to cut patches from");
  const Example& first = examples.front();
  format_ = {{.channels = first.degraded.channels},
             {.channels = first.clean.channels},
             {.channels = first.blank.channels},
             {.channels = first.mask.channels}};

  std::map<std::pair<const uint8_t*, int64_t>, int64_t> offset_of;  // examples share their blank and mask
  std::vector<std::vector<PageView>> new_pages;                     // of each example
  std::vector<PageEntry> entries;
  std::vector<Spot> spots(1);  // never empty, so there is something to upload
  int64_t bytes = 0;
  for (const Example& example : examples) {
    PageEntry& entry = entries.emplace_back(PageEntry{{}, example.degraded.height, example.degraded.width});
    std::vector<PageView>& pages = new_pages.emplace_back();
    for (int role = 0; role < kPageRoles; ++role) {
      const PageView page = roles(example)[role];
      const bool sized = page.height == entry.height && page.width == entry.width && bytes_of(page) > 0;
      if (page.channels != roles(format_)[role].channels || (page.channels > 0 && !sized)) {
        fail("the pages of example {} differ in size, or in channels from the first", entries.size());
      }
      if (page.channels == 0) continue;
      const auto [place, is_new] = offset_of.try_emplace({page.pixels, bytes_of(page)}, bytes);
      entry.offsets[role] = place->second;
      if (is_new) bytes += bytes_of(pages.emplace_back(page));
    }
    const std::vector<Spot> ink = ink_spots(example);
    entry.first_spot = static_cast<int>(spots.size());
    entry.spots = static_cast<int>(ink.size());
    spots.insert(spots.end(), ink.begin(), ink.end());
  }

  entries_ = device.upload(entries);
  spots_ = device.upload(spots);
  pixels_ = device.allocate_bulk(bytes + kPagePadding);
  for (size_t example = 0; example < new_pages.size(); ++example) {
    for (const PageView& page : new_pages[example]) {
      upload_planes(device, page, pixels_.get() + offset_of.at({page.pixels, bytes_of(page)}));
    }
    if (copied) copied(example);
  }
}

}  // namespace inkmend
