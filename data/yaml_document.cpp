#include "data/yaml_document.h"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <stdexcept>
#include <vector>

#include "data/text/unicode.h"

namespace inkmend {
namespace {

// Follows the parser, and stops it before a tree is built that passes a limit.
class Census : public YAML::EventHandler {
 public:
  explicit Census(std::string_view name) : name_(name) {}

  bool has_text() const { return total_.bytes > 0; }

  void OnDocumentStart(const YAML::Mark&) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& at, YAML::anchor_t anchor) override { add_leaf(at, anchor, 0); }
  void OnScalar(const YAML::Mark& at, const std::string& tag, YAML::anchor_t anchor, const std::string& text) override {
    const bool is_plain = tag == "?";
    if (const std::string_view mistake = typing_mistake_in(text); is_plain && !mistake.empty()) refuse(at, mistake);
    add_leaf(at, anchor, text.size());
  }
  void OnAlias(const YAML::Mark& at, YAML::anchor_t anchor) override {
    if (!anchored_.contains(anchor)) refuse(at, "has an alias nested in its own anchor, which never ends; remove it");
    add(at, anchored_.at(anchor));
  }
  void OnSequenceStart(const YAML::Mark& at, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    open(at, anchor);
  }
  void OnMapStart(const YAML::Mark& at, const std::string&, YAML::anchor_t anchor, YAML::EmitterStyle::value) override {
    open(at, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Amount {
    size_t values = 0, bytes = 0;
  };
  struct Collection {
    YAML::anchor_t anchor;
    Amount before;
  };

  void add_leaf(const YAML::Mark& at, YAML::anchor_t anchor, size_t bytes) { add(at, anchored_[anchor] = {1, bytes}); }

  void open(const YAML::Mark& at, YAML::anchor_t anchor) {
    if (open_.size() == kMaxYamlDepth) {
      refuse(at, fmt::format("is nested past the limit of {} levels; check the brackets", kMaxYamlDepth));
    }
    open_.push_back({anchor, total_});
    add(at, {1, 0});
  }

  void close() {
    const auto [anchor, before] = open_.back();
    open_.pop_back();
    anchored_[anchor] = {total_.values - before.values, total_.bytes - before.bytes};
  }

  void add(const YAML::Mark& at, Amount amount) {
    total_ = {total_.values + amount.values, total_.bytes + amount.bytes};
    if (total_.values <= kMaxYamlValues && total_.bytes <= kMaxYamlBytes) return;
    refuse(at, fmt::format("passes the limit of {} values or {} MiB, with its aliases written out; shorten it",
                           kMaxYamlValues, kMaxYamlBytes >> 20));
  }

  [[noreturn]] void refuse(const YAML::Mark& at, std::string_view reason) const {
    throw std::runtime_error(fmt::format("{}:{}: {}", name_, at.line + 1, reason));
  }

  std::string_view name_;
  Amount total_;
  std::vector<Collection> open_;
  std::map<YAML::anchor_t, Amount> anchored_;  // of those that have ended
};

// YAML::Load ignores what follows the first document, and YAML::LoadAll never returns from a stray comma.
void require_one_bounded_document(const std::string& text, std::string_view name) {
  std::istringstream in(text);
  YAML::Parser parser(in);
  Census first(name), rest(name);
  parser.HandleNextDocument(first);
  parser.HandleNextDocument(rest);  // a closing "---" opens an empty one
  if (!rest.has_text() && !parser.HandleNextDocument(rest)) return;
  throw std::runtime_error(
      fmt::format("{}: goes on after its first YAML document; remove the \"---\", stray comma or uneven indent", name));
}

// To yaml-cpp a lone CR ends no line, so a comment would swallow the lines after it.
std::string without_lone_returns(std::string text) {
  const bool is_utf16 = text.find('\0') != text.npos;
  for (size_t i = 0; i < text.size() && !is_utf16; ++i) {
    if (text[i] == '\r' && text[i + 1] != '\n') text[i] = '\n';
  }
  return text;
}

// This mistake joins its line to the next, where the parser then stumbles.
void refuse_no_break_space_after_key(std::string_view text, std::string_view name) {
  std::istringstream lines{std::string(text)};
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    if (line.substr(0, line.find_first_of("#'\"")).find(":\u00A0") == line.npos) continue;
    throw std::runtime_error(fmt::format("{}:{}: {}", name, number, typing_mistake_in(":\u00A0")));
  }
}

// Not so a title such as “Old” and “new”, whose quotes are meant as text.
bool is_all_in_quotes(std::string_view text, std::string_view opening, std::string_view closing) {
  return text.rfind(opening) == 0 && text.ends_with(closing);
}

// A map's own keys win over those that `<<` gives it, and an earlier source over a later one.
void merge_into(YAML::Node map, const YAML::Node& sources) {
  std::set<std::string> keys;
  for (const auto& pair : map) keys.insert(pair.first.Scalar());
  const auto take = [&](const YAML::Node& source) {
    if (!source.IsMap()) throw YAML::Exception(sources.Mark(), "<< takes a map, or a list of maps");
    for (const auto& pair : source) {
      if (!keys.contains(pair.first.Scalar())) map.force_insert(pair.first, pair.second);
    }
    for (const auto& pair : source) keys.insert(pair.first.Scalar());
  };
  if (!sources.IsSequence()) return take(sources);
  for (const YAML::Node& source : sources) take(source);
}

// yaml-cpp takes `<<` for a key like any other.
void resolve_merges(YAML::Node node) {
  std::vector<YAML::Node> merges;
  for (const auto& child : node) {
    resolve_merges(node.IsMap() ? child.second : static_cast<const YAML::Node&>(child));
    if (node.IsMap() && child.first.Scalar() == "<<") merges.push_back(child.second);
  }
  if (merges.empty()) return;
  if (merges.size() > 1) throw YAML::Exception(node.Mark(), "<< is given twice; write <<: [*a, *b]");
  node.remove("<<");
  merge_into(node, merges[0]);
}

}  // namespace

YAML::Node parse_yaml(std::string_view text, std::string_view name) {
  if (text.size() > kMaxYamlBytes) {
    throw std::runtime_error(fmt::format("{}: larger than {} MiB; is it the right file?", name, kMaxYamlBytes >> 20));
  }
  try {
    const std::string lines = without_lone_returns(std::string(text));
    require_one_bounded_document(lines, name);
    const YAML::Node document = YAML::Load(lines);
    resolve_merges(document);
    return document;
  } catch (const YAML::Exception& error) {
    refuse_no_break_space_after_key(text.substr(0, error.mark.pos), name);
    throw std::runtime_error(
        fmt::format("{}:{}: not valid YAML ({}); check the brackets and quotes, and indent with spaces", name,
                    error.mark.line + 1, name_as_utf8(error.msg)));
  }
}

// Both come with text that is pasted from a web page or a word processor.
std::string_view typing_mistake_in(std::string_view scalar) {
  if (scalar.starts_with("\u00A0") || scalar.ends_with("\u00A0") || scalar.starts_with("-\u00A0") ||
      scalar.find(":\u00A0") != scalar.npos) {
    return "has a no-break space where YAML needs a plain one; type it again, or put the text in quotes";
  }
  if (is_all_in_quotes(scalar, "“", "”") || is_all_in_quotes(scalar, "‘", "’")) {
    return "has curly quotes, which YAML takes for text; use straight ones";
  }
  return {};
}

}  // namespace inkmend
