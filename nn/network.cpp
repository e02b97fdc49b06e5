#include "nn/network.h"

#include <algorithm>
#include <cmath>

#include "kernels/core/error.h"

namespace inkmend {
namespace {

template <class T>
const T& value_of(const ModelSpec& spec, const std::string& key) {
  const auto found = spec.settings.find(key);
  if (found == spec.settings.end()) fail("model.{} is not set", key);
  if (!std::holds_alternative<T>(found->second)) fail("model.{} has the wrong type", key);
  return std::get<T>(found->second);
}

}  // namespace

bool Settings::flag(const std::string& key) const { return value_of<bool>(spec_, key); }

int Settings::whole(const std::string& key, int least, int most, int multiple) const {
  const int64_t value = value_of<int64_t>(spec_, key);
  if (value < least || value > most || value % multiple != 0) {
    fail("model.{} is {}, but must be {}from {} to {}", key, value,
         multiple > 1 ? fmt::format("a multiple of {} ", multiple) : "", least, most);
  }
  return static_cast<int>(value);
}

std::vector<int> Settings::list(const std::string& key, int length, int least, int most) const {
  const auto& values = value_of<std::vector<int64_t>>(spec_, key);
  const auto outside = [&](int64_t value) { return value < least || value > most; };
  if (std::ssize(values) != length || std::any_of(values.begin(), values.end(), outside)) {
    fail("model.{} must be a list of {} numbers from {} to {}", key, length, least, most);
  }
  return {values.begin(), values.end()};
}

int Settings::length(const std::string& key, int least, int most) const {
  const int64_t count = std::ssize(value_of<std::vector<int64_t>>(spec_, key));
  if (count < least || count > most) fail("model.{} must be a list of {} to {} numbers", key, least, most);
  return static_cast<int>(count);
}

int Settings::channels(const std::string& key) const {
  const int64_t value = value_of<int64_t>(spec_, key);
  if (value != 1 && value != 3) fail("model.{} is {}, but must be 1 or 3", key, value);
  return static_cast<int>(value);
}

double Settings::weight(const std::string& key) const {
  const double value = value_of<double>(spec_, key);
  if (!std::isfinite(value) || value < 0) fail("model.{} is {}, but must be 0 or more", key, value);
  return value;
}

}  // namespace inkmend
