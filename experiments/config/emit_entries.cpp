// Entries as YAML that reads back as the same bytes.
#include "data/yaml_document.h"
#include "experiments/config/entries.h"

namespace inkmend {
namespace {

// A path need not be UTF-8, but within quotes yaml-cpp replaces each byte that is not. So all bytes beyond ASCII pass
// through it as private-use characters: this prefix, and two more bytes that carry their low seven bits.
constexpr std::string_view kDisguise = "\xF4\x8F";

std::string disguised(std::string_view text) {
  std::string result;
  for (const unsigned char byte : text) {
    if (byte < 0x80) {
      result += static_cast<char>(byte);
    } else {
      result.append(kDisguise).append({static_cast<char>(0x80 | (byte >> 6 & 1)), static_cast<char>(byte & 0xBF)});
    }
  }
  return result;
}

std::string undisguised(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const bool is_disguised = text.starts_with(kDisguise);
    result += is_disguised ? static_cast<char>((text[2] & 1) << 6 | text[3]) : text[0];
    text.remove_prefix(is_disguised ? 4 : 1);
  }
  return result;
}

void emit_text(YAML::Emitter& yaml, const std::string& text) {
  // yaml-cpp would leave these without quotes, and parse_yaml then reads them otherwise or not at all.
  if (!typing_mistake_in(text).empty() || text.find('\r') != text.npos) yaml << YAML::DoubleQuoted;
  yaml << disguised(text);
}

}  // namespace

std::string emit_entries(std::span<const std::pair<std::string, ConfigEntry>> entries) {
  YAML::Emitter yaml;
  yaml << YAML::BeginMap;
  std::string open_section;
  for (const auto& [key, entry] : entries) {
    const size_t dot = key.find('.');
    const std::string section = dot == std::string::npos ? "" : key.substr(0, dot);
    if (section != open_section) {
      if (!open_section.empty()) yaml << YAML::EndMap;
      if (!section.empty()) yaml << YAML::Key << section << YAML::Value << YAML::BeginMap;
      open_section = section;
    }
    emit_text(yaml << YAML::Key, key.substr(section.empty() ? 0 : dot + 1));
    yaml << YAML::Value;
    if (entry.items) {
      yaml << YAML::Flow << YAML::BeginSeq;
      for (const std::string& item : *entry.items) emit_text(yaml, item);
      yaml << YAML::EndSeq;
    } else {
      emit_text(yaml, entry.text);
    }
  }
  if (!open_section.empty()) yaml << YAML::EndMap;
  yaml << YAML::EndMap << YAML::Newline;
  return undisguised(yaml.c_str());
}

}  // namespace inkmend
