// Invents the values of one document, so that they agree with each other.
#pragma once

#include <array>
#include <chrono>
#include <set>
#include <string>

#include "data/forms/synthesis/dice.h"
#include "data/forms/synthesis/vocabulary.h"
#include "data/forms/synthesis/word_lists.h"

namespace inkmend {

struct Request {
  Holds holds = Holds::kAnything;
  int room = 0;                      // about how many characters fit
  bool comb = false;                 // which wants digits without separators, in every cell
  bool check_digit_follows = false;  // in a field of its own
};

struct Value {
  Holds holds = Holds::kAnything;
  std::string text{};  // empty if there is nothing to say, as for a check digit without an identifier

  // A name loses its end where it is too long; a number would become a wrong one.
  bool may_be_cut() const;
};

// Of the digits of a Colombian tax number: their weighted sum, modulo 11.
char check_digit_of(std::string_view digits);

// One person with one company.
class Filer {
 public:
  explicit Filer(Dice& dice);

  // Ask in the order of the fields: the second surname asked for is the person's second.
  Value invent(const Request& request);
  // Totals and check digits follow only the values that were written down.
  void written(const Value& value);

 private:
  std::string text_for(const Request& request);
  std::string digits(int count);
  std::string identifier(const Request& request);
  std::string phone(const Request& request);
  std::string date(const Request& request);
  std::string part_of_date(const Request& request);
  std::string money(int64_t amount, const Request& request) const;
  std::string number(const Request& request);
  std::string prose(int room);

  Dice& dice_;
  std::array<std::string, 2> given_names_, surnames_, document_type_;
  std::string company_, trade_name_, address_, postcode_;
  words::Town town_;
  char thousands_;
  bool day_first_;

  int given_names_asked_ = 0, surnames_asked_ = 0;
  std::chrono::year_month_day date_{};
  std::set<Holds> date_parts_asked_;
  std::string last_identifier_;
  int64_t since_total_ = 0, all_amounts_ = 0;
};

}  // namespace inkmend
