// Turns entries into typed values, strictly.
#pragma once
#include <cstdint>
#include <limits>
#include <type_traits>

#include "experiments/config/entries.h"

namespace inkmend {

// The numbers that a key accepts.
struct Bounds {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool excludes_low = false, excludes_high = false;
  size_t count = 0;  // how many of them a list must have; 0 for any
};

// The number that all of the text is, if it is one.
std::optional<double> real_in(std::string_view text);

// With an opening ~ replaced by the home folder.
std::filesystem::path with_home(const std::string& path);

// Each read leaves `value` alone if the config lacks the key, and throws, naming the key and its origin, if the value
// is of another type or out of bounds.
class ConfigReader {
 public:
  explicit ConfigReader(ConfigEntries entries) : entries_(std::move(entries)) {}

  void read(const std::string& key, bool& value);
  void read(const std::string& key, std::filesystem::path& value);  // absolute, or empty
  // Without `choices`, any text is accepted.
  void read(const std::string& key, std::string& value, const std::vector<std::string>& choices = {});

  void read(const std::string& key, std::vector<std::string>& words);

  template <class Number>
  requires std::is_arithmetic_v<Number>
  void read(const std::string& key, Number& value, const Bounds& bounds = {}) {
    if (const ConfigEntry* entry = find_single(key)) value = parse<Number>(key, *entry, entry->text, bounds);
  }

  template <class Number>
  void read(const std::string& key, std::vector<Number>& values, const Bounds& bounds = {}) {
    const ConfigEntry* entry = find_list(key, bounds.count);
    if (!entry) return;
    values.clear();
    for (const std::string& item : *entry->items) values.push_back(parse<Number>(key, *entry, item, bounds));
  }

  // Counts the key as read.
  void skip(const std::string& key) { find(key); }

  // Throws for a key that no read asked for, naming the nearest that one did.
  void reject_unread() const;

 private:
  const ConfigEntry* find(const std::string& key);
  const ConfigEntry* find_single(const std::string& key);
  const ConfigEntry* find_list(const std::string& key, size_t count);

  static double parse_real(const std::string& key, const ConfigEntry&, const std::string& text, const Bounds&);
  static int64_t parse_whole(const std::string& key, const ConfigEntry&, const std::string& text, const Bounds&);

  template <class Number>
  static Number parse(const std::string& key, const ConfigEntry& entry, const std::string& text, const Bounds& bounds) {
    if constexpr (std::is_integral_v<Number>) {
      return static_cast<Number>(parse_whole(key, entry, text, bounds));
    } else {
      return static_cast<Number>(parse_real(key, entry, text, bounds));
    }
  }

  ConfigEntries entries_;
  std::vector<std::string> known_;
};

}  // namespace inkmend
