#include "input/tables/timestamp.hpp"

#include <algorithm>
#include <array>
#include <chrono>

#include "core/text.hpp"

namespace kumosim {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

class Scanner {
public:
  explicit Scanner(std::string_view text) : text_(text) {}

  std::optional<Timestamp> scan() {
    while (!text_.empty()) {
      if (is_letter(text_[0])) {
        if (!read_word()) return {};
      } else if (is_digit(text_[0])) {
        if (!read_number()) return {};
      } else if (has_clock_ && (text_[0] == '+' || text_[0] == '-')) {
        read_offset();
      } else {
        has_dots_ |= text_[0] == '.';
        text_.remove_prefix(1);
      }
    }
    return assemble();
  }

private:
  using Number = Timestamp::Number;

  Number digits() {
    Number number;
    for (; !text_.empty() && is_digit(text_[0]) && number.digits < 15; ++number.digits, text_.remove_prefix(1))
      number.value = 10 * number.value + (text_[0] - '0');
    return number;
  }

  bool skip(char wanted) {
    const bool found = text_.size() > 1 && text_[0] == wanted && is_digit(text_[1]);
    if (found) text_.remove_prefix(1);
    return found;
  }

  bool read_number() {
    const Number number = digits();
    if (!has_clock_ && number.digits < 4 && skip(':')) return read_clock(number.value);
    if (count_ == parts_.size()) return false;
    parts_.at(count_++) = number;
    return true;
  }

  bool read_clock(long hours) {
    has_clock_ = true;
    hours_ = hours;
    const long minutes = digits().value;
    const long seconds = skip(':') ? digits().value : 0;
    stamp_.seconds = static_cast<double>(60 * minutes + seconds);
    if (skip('.') || skip(',')) {
      const Number fraction = digits();
      double scale = 1;
      for (std::size_t i = 0; i < fraction.digits; ++i) scale *= 10;
      stamp_.seconds += static_cast<double>(fraction.value) / scale;
    }
    return minutes < 60 && seconds <= 60;
  }

  void read_offset() {
    const long sign = text_[0] == '+' ? 1 : -1;
    text_.remove_prefix(1);
    const Number first = digits();
    const long minutes = first.digits > 2 ? first.value / 100 * 60 + first.value % 100
                                          : first.value * 60 + (skip(':') ? digits().value : 0);
    stamp_.seconds -= static_cast<double>(sign * minutes * 60);
  }

  bool read_word() {
    const auto length = static_cast<std::size_t>(std::ranges::find_if_not(text_, is_letter) - text_.begin());
    const std::string word = lower_case(text_.substr(0, length));
    text_.remove_prefix(length);
    constexpr std::array<std::string_view, 12> months{"jan", "feb", "mar", "apr", "may", "jun",
                                                      "jul", "aug", "sep", "oct", "nov", "dec"};
    constexpr std::array<std::string_view, 16> fillers{"t",  "z",   "utc", "gmt", "at",  "st",  "nd",  "rd",
                                                       "th", "mon", "tue", "wed", "thu", "fri", "sat", "sun"};
    if (const auto* month = std::ranges::find(months, word.substr(0, 3)); month != months.end())
      return named_month_ = month - months.begin() + 1, true;
    if (word == "am" || word == "pm") return hours_ = hours_ % 12 + (word == "pm" ? 12 : 0), has_clock_;
    return std::ranges::count(fillers, word.substr(0, 3)) > 0;
  }

  std::optional<Timestamp> assemble() {
    const auto [a, b, c] = parts_;
    const Number month{named_month_, 2};
    stamp_.seconds += 3600 * static_cast<double>(hours_);
    if (count_ == 0 && named_month_ == 0) return has_clock_ ? std::optional(stamp_) : std::nullopt;
    if (named_month_ > 0 && count_ == 2) {
      stamp_.date = a.digits > 2 ? std::array{a, month, b} : std::array{b, month, a};
    } else if (named_month_ == 0 && count_ == 1 && a.digits == 8 && has_clock_) {
      stamp_.date = {{{a.value / 10'000, 4}, {a.value / 100 % 100, 2}, {a.value % 100, 2}}};
    } else if (named_month_ > 0 || count_ != 3) {
      return {};
    } else {
      stamp_.date = has_dots_ && a.digits <= 2 ? std::array{c, b, a} : parts_;
      stamp_.order_is_open = !has_dots_ && a.digits <= 2;
    }
    stamp_.has_date = true;
    return hours_ <= 24 && (stamp_.order_is_open || stamp_.days(DateOrder::unknown)) ? std::optional(stamp_)
                                                                                     : std::nullopt;
  }

  std::string_view text_;
  Timestamp stamp_;
  std::array<Number, 3> parts_{};
  std::size_t count_ = 0;
  long hours_ = 0;
  long named_month_ = 0;
  bool has_clock_ = false;
  bool has_dots_ = false;
};

}  // namespace

std::optional<Timestamp> Timestamp::parse(std::string_view text) { return Scanner(text).scan(); }

std::optional<long> Timestamp::days(DateOrder order) const {
  auto [year, month, day] = date;
  if (order_is_open && order != DateOrder::year_first) {
    year = date[2];
    month = date.at(order == DateOrder::day_first ? 1 : 0);
    day = date.at(order == DateOrder::day_first ? 0 : 1);
  }
  if ((year.digits != 2 && year.digits != 4) || month.digits > 2 || day.digits > 2) return {};
  const long century = year.digits == 4 ? 0 : year.value < 70 ? 2000 : 1900;
  const std::chrono::year_month_day civil{std::chrono::year(static_cast<int>(century + year.value)),
                                          std::chrono::month(static_cast<unsigned>(month.value)),
                                          std::chrono::day(static_cast<unsigned>(day.value))};
  return civil.ok() ? std::optional<long>(std::chrono::sys_days(civil).time_since_epoch().count()) : std::nullopt;
}

const std::vector<std::string>& date_order_names() {
  static const std::vector<std::string> names{"automatic", "day-first", "month-first", "year-first"};
  return names;
}

}  // namespace kumosim
