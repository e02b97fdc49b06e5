#include "data/yaml_document.h"

#include <doctest/doctest.h>

#include <map>

namespace inkmend {
namespace {

using doctest::Contains;
using Numbers = std::map<std::string, int>;

YAML::Node parse(const std::string& text) { return parse_yaml(text, "a.yaml"); }

TEST_CASE("yaml: << gives a map the keys that it lacks, the first source first") {
  const YAML::Node root = parse("a: &a {x: 1, y: 1}\nb: &b {y: 2, <<: *a, z: 2}\nc: [{<<: [{z: 3}, *b], w: 4}]");
  CHECK(root["a"].as<Numbers>() == Numbers{{"x", 1}, {"y", 1}});
  CHECK(root["b"].as<Numbers>() == Numbers{{"x", 1}, {"y", 2}, {"z", 2}});
  CHECK(root["c"][0].as<Numbers>() == Numbers{{"w", 4}, {"x", 1}, {"y", 2}, {"z", 3}});
  CHECK(root["c"][0].size() == 4);
  CHECK_THROWS_WITH(parse("a: 1\n<<: 2"), Contains("a.yaml:2: not valid YAML (<< takes a map"));
  CHECK_THROWS_WITH(parse("<<: {a: 1}\n<<: {b: 1}"), Contains("<< is given twice"));
}

TEST_CASE("yaml: a tree may be as deep and as large as the limits say, with its aliases written out") {
  const auto nested = [](size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  CHECK(parse(nested(32)).size() == 1);
  CHECK_THROWS_WITH(parse(nested(33)), Contains("32 levels"));

  std::string list = "[&a [";  // 1 + 299 * 1000 + 999 values
  for (int i = 0; i < 999; ++i) list += "x,";
  list += "],";
  for (int i = 1; i < 299; ++i) list += "*a,";
  for (int i = 0; i < 999; ++i) list += "x,";
  CHECK(parse(list + "]").size() == 299 + 999);
  CHECK_THROWS_WITH(parse(list + "x]"), Contains("300000 values"));
}

TEST_CASE("yaml: a lone CR ends a line, whatever ends the others") {
  CHECK(parse("a: 1\r\n# note\rb: 2\n").as<Numbers>() == Numbers{{"a", 1}, {"b", 2}});
}

TEST_CASE("yaml: pasted spaces and quotes are refused, unless in quotes or comments") {
  for (const char* text :
       {"a:\n\u00A0b: 1", "a: 1\nb: 2\u00A0", "a:\n  b:\u00A02", "a:\n  -\u00A0b", "a: 1\nb:\u00A02\nc: 3"}) {
    CHECK_THROWS_WITH(parse(text), Contains("a.yaml:2: has a no-break space"));
  }
  CHECK_THROWS_WITH(parse("a: “b”"), Contains("a.yaml:1: has curly quotes"));
  CHECK(parse("a: '“b”\u00A0' #\u00A0")["a"].Scalar() == "“b”\u00A0");
}

TEST_CASE("yaml: quotes within a title are text, and another mistake is not blamed on a comment") {
  CHECK(parse("a: “Old” and “new”")["a"].Scalar() == "“Old” and “new”");
  for (const char* first : {"# note:\u00A0this", "a: 'note:\u00A0this'"}) {
    CHECK_THROWS_WITH(parse(first + std::string("\nb: [1}")), Contains("a.yaml:2: not valid YAML"));
  }
  CHECK_THROWS_WITH(parse(std::string("a: \"\\\0\"", 7)), Contains("check the brackets"));
}

}  // namespace
}  // namespace inkmend
