#include "data/forms/synthesis/values.h"

#include <fmt/core.h>

#include <algorithm>

namespace inkmend {
namespace {

using enum Holds;

constexpr int kLongestIdentifier = 15;

std::string only_digits(std::string text) {
  std::erase_if(text, [](char letter) { return letter < '0' || letter > '9'; });
  return text;
}

std::chrono::year_month_day some_date(Dice& dice) {
  using namespace std::chrono;
  return sys_days(1960y / January / 1) + days(dice.whole(0, 24'000));
}

Holds some_kind(int room, Dice& dice) {
  constexpr Holds kShort[] = {kNumber, kNumber, kNumber, kAmount, kText};
  constexpr Holds kLong[] = {kFullName, kSurname, kGivenName,  kCompany, kAddress, kCity,
                             kDate,     kPhone,   kIdentifier, kAmount,  kNumber,  kText};
  return room < 12 ? dice.one_of(kShort) : dice.one_of(kLong);
}

}  // namespace

bool Value::may_be_cut() const {
  constexpr Holds kWords[] = {kSurname, kGivenName, kFullName, kCompany, kTradeName,    kAddress,
                              kCity,    kRegion,    kCountry,  kText,    kDocumentType, kNumber};
  return std::find(std::begin(kWords), std::end(kWords), holds) != std::end(kWords);
}

char check_digit_of(std::string_view digits) {
  constexpr int kWeights[kLongestIdentifier] = {3, 7, 13, 17, 19, 23, 29, 37, 41, 43, 47, 53, 59, 67, 71};
  int sum = 0;
  for (size_t i = 0; i < std::min(digits.size(), std::size(kWeights)); ++i) {
    sum += kWeights[i] * (digits[digits.size() - 1 - i] - '0');
  }
  return static_cast<char>('0' + (sum % 11 < 2 ? sum % 11 : 11 - sum % 11));
}

Filer::Filer(Dice& dice)
    : dice_(dice),
      town_(dice.one_of(words::kTowns)),
      thousands_(dice.chance(0.7) ? '.' : ','),
      day_first_(dice.chance(0.6)) {
  const auto& names = words::kGivenNames[dice.whole(0, 1)];
  while (given_names_[0] == given_names_[1]) given_names_ = {dice.one_of(names), dice.one_of(names)};
  surnames_ = {dice.one_of(words::kSurnames), dice.one_of(words::kSurnames)};
  const auto* type = dice.one_of(words::kDocumentTypes);
  document_type_ = {type[0], type[1]};

  const std::string trade = dice.one_of(words::kTrades), brand = dice.one_of(words::kBrands);
  const std::string owner = dice.chance(0.5) ? surnames_[0] + ' ' + surnames_[1] : brand;
  company_ = fmt::format("{} {} {}", trade, owner, dice.one_of(words::kLegalForms));
  trade_name_ = trade + ' ' + brand;

  const std::array numbers{dice.whole(1, 170), dice.whole(1, 99), dice.whole(1, 99)};
  address_ = fmt::format("{} {} # {}-{:02}", dice.one_of(words::kStreets), numbers[0], numbers[1], numbers[2]);
  postcode_ = town_.postcode_start + digits(4);
}

Value Filer::invent(const Request& request) {
  Request settled = request;
  if (request.holds == kAnything) settled.holds = some_kind(request.room, dice_);
  return {settled.holds, text_for(settled)};
}

void Filer::written(const Value& value) {
  if (value.holds == kIdentifier) last_identifier_ = only_digits(value.text);
  if (value.holds == kTotal) since_total_ = 0;
  if (value.holds != kAmount) return;
  const int64_t amount = std::stoll(only_digits(value.text));
  since_total_ += amount;
  all_amounts_ += amount;
}

std::string Filer::text_for(const Request& request) {
  const int room = request.room;
  switch (request.holds) {
    case kDocumentType: return document_type_[std::ssize(document_type_[0]) > room ? 1 : 0];
    case kSurname: return surnames_[surnames_asked_++ % 2];
    case kGivenName: return given_names_[given_names_asked_++ % 2];
    case kFullName:
      return fmt::format("{} {}{} {}", given_names_[0], room > 36 ? given_names_[1] + ' ' : "", surnames_[0],
                         surnames_[1]);
    case kCompany: return company_;
    case kTradeName: return trade_name_;
    case kIdentifier: return identifier(request);
    case kCheckDigit: return last_identifier_.empty() ? "" : std::string{check_digit_of(last_identifier_)};
    case kDate: return date(request);
    case kYear:
    case kMonth:
    case kDay: return part_of_date(request);
    // Short enough that the total of many fits a box of the same size.
    case kAmount:
      return money(std::stoll(digits(std::clamp(room * 3 / 4 - dice_.whole(1, 4), 1, dice_.whole(4, 9)))), request);
    case kTotal: return money(since_total_ > 0 ? since_total_ : all_amounts_, request);
    case kAddress: return address_;
    case kCity: return town_.name;
    case kRegion: return town_.region;
    case kCountry: return words::kCountry;
    case kPostcode: return postcode_.substr(0, room);
    case kPhone: return phone(request);
    case kEmail: return plain_letters(fmt::format("{}.{}@example.com", given_names_[0], surnames_[0]));
    case kNumber: return number(request);
    default: return prose(room);
  }
}

std::string Filer::digits(int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += static_cast<char>('0' + dice_.whole(i == 0 ? 1 : 0, 9));
  return text;
}

std::string Filer::identifier(const Request& request) {
  last_identifier_.clear();
  const int length = std::clamp(request.room, 2, request.comb ? kLongestIdentifier : 10);
  if (request.check_digit_follows) return digits(length);
  const std::string body = digits(length - 1);
  return body + (request.room > length && !request.comb ? "-" : "") + check_digit_of(body);
}

std::string Filer::phone(const Request& request) {
  const std::string phone = '3' + digits(9);
  if (request.comb || request.room < 12) return phone.substr(0, request.room);
  return fmt::format("{} {} {}", phone.substr(0, 3), phone.substr(3, 3), phone.substr(6));
}

std::string Filer::date(const Request& request) {
  const std::chrono::year_month_day date = some_date(dice_);
  const char* separator = request.comb || request.room < 10 ? "" : day_first_ ? "/" : "-";
  const std::string year = std::to_string(static_cast<int>(date.year())).substr(request.room < 8 ? 2 : 0);
  const std::string day = fmt::format("{:02}", static_cast<unsigned>(date.day()));
  // A comb's cells are taken to be in the order that has no rival: year, month, day.
  const bool day_first = day_first_ && !request.comb;
  return fmt::format("{1}{0}{2:02}{0}{3}", separator, day_first ? day : year, static_cast<unsigned>(date.month()),
                     day_first ? year : day);
}

std::string Filer::part_of_date(const Request& request) {
  if (date_parts_asked_.contains(request.holds)) date_parts_asked_.clear();
  if (date_parts_asked_.empty()) date_ = some_date(dice_);
  date_parts_asked_.insert(request.holds);
  if (request.holds == kYear) return std::to_string(static_cast<int>(date_.year())).substr(request.room < 4 ? 2 : 0);
  return fmt::format("{:02}",
                     request.holds == kDay ? static_cast<unsigned>(date_.day()) : static_cast<unsigned>(date_.month()));
}

std::string Filer::money(int64_t amount, const Request& request) const {
  const std::string bare = std::to_string(amount);
  std::string grouped = bare;
  for (auto at = std::ssize(bare) - 3; at > 0; at -= 3) grouped.insert(at, 1, thousands_);
  return request.comb || std::ssize(grouped) > request.room ? bare : grouped;
}

// A count, a measurement or a time of day.
std::string Filer::number(const Request& request) {
  if (request.comb) return digits(request.room);
  std::string whole = digits(dice_.whole(1, std::min(request.room, 4)));
  if (request.room < std::ssize(whole) + 3 || dice_.chance(0.5)) return whole;
  if (dice_.chance(0.7)) return whole + '.' + digits(dice_.whole(1, 2));
  const int minutes = dice_.whole(0, 24 * 60 - 1);
  return fmt::format("{}:{:02}", minutes / 60, minutes % 60);
}

std::string Filer::prose(int room) {
  std::string text = dice_.one_of(words::kProse);
  for (const double wanted = room * dice_.between(0.2, 0.8); static_cast<double>(text.size()) < wanted;) {
    text += dice_.chance(0.1) ? ", " : " ";
    text += dice_.one_of(words::kProse);
  }
  return text;
}

}  // namespace inkmend
