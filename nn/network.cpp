#include "nn/network.h"

#include <cmath>

#include "kernels/core/error.h"

namespace inkmend {

int Settings::whole(const std::string& key, int least, int most, int multiple) const {
  const int64_t value = std::get<int64_t>(spec_.settings.at(key));
  if (value < least || value > most || value % multiple != 0) {
    fail("model.{} is {}, but must be {}from {} to {}", key, value,
         multiple > 1 ? fmt::format("a multiple of {} ", multiple) : "", least, most);
  }
  return static_cast<int>(value);
}

double Settings::weight(const std::string& key) const {
  const double value = std::get<double>(spec_.settings.at(key));
  if (!std::isfinite(value) || value < 0) fail("model.{} is {}, but must be 0 or more", key, value);
  return value;
}

}  // namespace inkmend
