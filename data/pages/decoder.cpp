#include "data/pages/decoder.h"

#include <fmt/core.h>
#include <glib.h>

#include <stdexcept>

namespace inkmend {

MappedFile::MappedFile(const std::filesystem::path& path) {
  std::error_code reason;
  const auto status = std::filesystem::status(path, reason);
  if (reason) throw std::runtime_error(reason.message() + "; check the path");
  if (!std::filesystem::is_regular_file(status)) throw std::runtime_error("it is not a plain file; name a file");

  g_autoptr(GError) error = nullptr;
  GMappedFile* file = g_mapped_file_new(path.c_str(), false, &error);
  if (!file) throw std::runtime_error(error->message);
  mapping_ = std::shared_ptr<GMappedFile>(file, g_mapped_file_unref);
  bytes_ = {g_mapped_file_get_contents(file), g_mapped_file_get_length(file)};
}

void require_within_pixel_limit(double width, double height) {
  if (width * height <= kMaxPagePixels) return;
  throw std::runtime_error(fmt::format("{:.0f}x{:.0f} pixels is over the limit of {} million; split or shrink the page",
                                       width, height, kMaxPagePixels / 1'000'000));
}

void fail_as_damaged(std::string_view detail) {
  throw std::runtime_error(fmt::format("it is cut short or damaged ({}); copy or scan it again", detail));
}

}  // namespace inkmend
