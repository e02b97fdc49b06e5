#include "eval/digits.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>

namespace inkmend {

TEST_CASE("digits: each is read rightly, as another digit, or not at all") {
  CHECK(fates_of_digits("Total 1,234", "Total 1,234") == "====");
  CHECK(fates_of_digits("Total 1,284", "Total 1,234") == "==x=");
  CHECK(fates_of_digits("Total l,2B4", "Total 1,234") == "-=-=");
  CHECK(fates_of_digits("xx Tot 1,24", "Total 1,234") == "==-=");
  CHECK(fates_of_digits("1 2|3\n4", "1234") == "====");
  CHECK(fates_of_digits("23", "12") == "-=");
  CHECK(fates_of_digits("", "a1b2") == "--");
  CHECK(fates_of_digits("༡༣", "༡༢") == "=x");
  CHECK(fates_of_digits("123", "abc").empty());
  CHECK_FALSE(has_digit("Año ½"));
}

TEST_CASE("digits: only those that were right before can be altered") {
  const DigitChanges changes = compare_digits("====x-", "=x--x=");
  CHECK(changes == DigitChanges{4, 3, 1});
  CHECK(changes.share(changes.altered) == 0.75);
  CHECK_FALSE(compare_digits("x-", "==").share(0));
  CHECK_THROWS(compare_digits("=", "=="));
}

TEST_CASE("digits: in a long text, the fates are those of the damage done") {
  std::mt19937 random(1);
  std::string reference, read, expected;
  for (int i = 0; i < 300; ++i) {
    const char digit = static_cast<char>('0' + random() % 9), fate = "==x-"[random() % 4];
    reference += std::string("word") + digit;
    read += random() % 3 == 0 ? "w.ord" : "word";
    if (fate != kDigitLost) read += fate == kDigitRight ? digit : '9';
    expected += fate;
  }
  CHECK(fates_of_digits(read, reference) == expected);
}

}  // namespace inkmend
