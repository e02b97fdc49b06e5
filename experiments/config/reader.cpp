#include "experiments/config/reader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <strings.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "eval/text_scores.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

template <class Number>
std::optional<Number> number_in(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return {};
  return value;
}

std::string_view leaf_of(std::string_view key) { return key.substr(key.rfind('.') + 1); }
std::string_view section_of(std::string_view key) { return key.substr(0, key.rfind('.') + 1); }

// A right name in the wrong section is as near as a slip of one letter.
const std::string& nearest_key(const std::string& key, const std::vector<std::string>& known) {
  const auto distance = [&](const std::string& other) {
    return leaf_of(key) == leaf_of(other) ? 1 : score_text(key, other).characters.total();
  };
  return *std::min_element(known.begin(), known.end(),
                           [&](const auto& a, const auto& b) { return distance(a) < distance(b); });
}

}  // namespace

std::optional<double> real_in(std::string_view text) {
  const std::optional<double> value = number_in<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

// Shells leave the tilde of data.root=~/scans alone.
std::filesystem::path with_home(const std::string& path) {
  const char* home = std::getenv("HOME");
  return home && (path == "~" || path.starts_with("~/")) ? home + path.substr(1) : path;
}

const ConfigEntry* ConfigReader::find(const std::string& key) {
  if (std::find(known_.begin(), known_.end(), key) == known_.end()) known_.push_back(key);
  const auto found = entries_.find(key);
  return found == entries_.end() ? nullptr : &found->second;
}

const ConfigEntry* ConfigReader::find_single(const std::string& key) {
  const ConfigEntry* entry = find(key);
  if (entry && entry->items && entry->text.empty()) fail("{}: {} takes one value, not a list", entry->origin, key);
  return entry;
}

const ConfigEntry* ConfigReader::find_list(const std::string& key, size_t count) {
  const ConfigEntry* entry = find(key);
  if (entry && (!entry->items || (count > 0 && entry->items->size() != count))) {
    fail("{}: {} takes a list of {}numbers, in square brackets with commas between them", entry->origin, key,
         count > 0 ? fmt::format("{} ", count) : "");
  }
  return entry;
}

double ConfigReader::parse_real(const std::string& key, const ConfigEntry& entry, const std::string& text,
                                const Bounds& bounds) {
  const std::optional<double> value = real_in(text);
  if (!value) {
    fail("{}: {} is \"{}\", but must be a number, written like 8, 0.5 or 1e-4", entry.origin, key, text);
  }
  if (bounds.excludes_low ? *value <= bounds.low : *value < bounds.low) {
    fail("{}: {} is {}, but must be {} {}", entry.origin, key, text, bounds.excludes_low ? "above" : "at least",
         bounds.low);
  }
  if (bounds.excludes_high ? *value >= bounds.high : *value > bounds.high) {
    fail("{}: {} is {}, but must be {} {}", entry.origin, key, text, bounds.excludes_high ? "below" : "at most",
         bounds.high);
  }
  return *value;
}

int64_t ConfigReader::parse_whole(const std::string& key, const ConfigEntry& entry, const std::string& text,
                                  const Bounds& bounds) {
  const double real = parse_real(key, entry, text, bounds);
  if (const std::optional<int64_t> exact = number_in<int64_t>(text)) return *exact;
  // 1e3 is whole. "1.000" is refused, since its writer may mean a thousand.
  if (text.find_first_of("eE") == std::string::npos || real != std::floor(real) || std::abs(real) > 0x1p53) {
    fail("{}: {} is {}, but must be a whole number of up to 18 digits", entry.origin, key, text);
  }
  return static_cast<int64_t>(real);
}

void ConfigReader::read(const std::string& key, bool& value) {
  const ConfigEntry* entry = find_single(key);
  if (!entry) return;
  const auto is = [&](const char* word) { return strcasecmp(entry->text.c_str(), word) == 0; };
  value = is("true") || is("yes") || is("on");
  if (!value && !is("false") && !is("no") && !is("off")) {
    fail("{}: {} is \"{}\", but must be true or false", entry->origin, key, entry->text);
  }
}

void ConfigReader::read(const std::string& key, std::filesystem::path& value) {
  const ConfigEntry* entry = find_single(key);
  if (!entry) return;
  value = with_home(entry->text);
  if (value.empty()) return;
  std::error_code error;
  value = std::filesystem::weakly_canonical(std::filesystem::absolute(entry->folder / value), error);
  if (error) fail("{}: {} is not a usable path ({})", entry->origin, key, error.message());
}

void ConfigReader::read(const std::string& key, std::string& value, const std::vector<std::string>& choices) {
  const ConfigEntry* entry = find_single(key);
  if (!entry) return;
  if (!choices.empty() && std::find(choices.begin(), choices.end(), entry->text) == choices.end()) {
    fail("{}: {} is \"{}\", but must be one of: {}", entry->origin, key, entry->text, fmt::join(choices, ", "));
  }
  value = entry->text;
}

void ConfigReader::read(const std::string& key, std::vector<std::string>& words) {
  const ConfigEntry* entry = find(key);
  if (!entry) return;
  if (!entry->items) fail("{}: {} takes a list, as in [program, --option, \"{{image}}\"]", entry->origin, key);
  words = *entry->items;
}

void ConfigReader::reject_unread() const {
  for (const auto& [key, entry] : entries_) {
    if (entry.may_be_unknown || std::find(known_.begin(), known_.end(), key) != known_.end()) continue;
    const std::string as_section = key + ".";
    const auto member = std::find_if(known_.begin(), known_.end(),
                                     [&](const std::string& known) { return known.starts_with(as_section); });
    if (member != known_.end()) {
      if (entry.text.empty() && !entry.items) continue;  // a section whose keys are all commented out
      fail("{}: {} is a section; set one of its keys, such as {}", entry.origin, key, *member);
    }
    const std::string& nearest = nearest_key(key, known_);
    std::vector<std::string_view> beside;
    for (const std::string& known : known_) {
      if (known != nearest && section_of(known) == section_of(nearest)) beside.push_back(leaf_of(known));
    }
    fail("{}: unknown key {}; the nearest known one is {} (beside it: {})", entry.origin, key, nearest,
         fmt::join(beside, ", "));
  }
}

}  // namespace inkmend
