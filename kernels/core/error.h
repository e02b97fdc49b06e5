#pragma once
#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace inkmend {

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  throw std::runtime_error(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace inkmend
