// Pages kept on the device as bytes, for patches to be cut from.
#pragma once
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/core/device.h"

namespace inkmend {

// Contiguous rows of 8-bit pixels, grey or interleaved RGB.
struct PageView {
  const uint8_t* pixels = nullptr;
  int height = 0, width = 0, channels = 0;
};

// Pages of one size. Only models that need a form take `blank` and `mask`; examples may share those.
struct Example {
  PageView degraded{}, clean{}, blank{}, mask{};
};

class PagePool {
 public:
  // Copies the pixels. A page smaller than a patch is extended by repeating its last row and column.
  // `copied` is told of each example that is done with, so that a large set need never be in memory twice.
  PagePool(Device& device, std::span<const Example> examples, const std::function<void(size_t example)>& copied = {});

  int size() const { return size_; }
  const Example& format() const { return format_; }  // only its channel counts are set
  const std::byte* pixels() const { return pixels_.get(); }
  const std::byte* entries() const { return entries_.get(); }
  const std::byte* spots() const { return spots_.get(); }

 private:
  int size_;
  Example format_;
  Buffer pixels_, entries_, spots_;
};

}  // namespace inkmend
