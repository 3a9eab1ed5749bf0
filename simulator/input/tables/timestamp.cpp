// The text is only cut into its date, its clock and its zone here. Hinnant's date library reads each of them.
#include "input/tables/timestamp.hpp"

#define ONLY_C_LOCALE 1  // through libstdc++'s locale, the library takes PM for AM
#include <date/date.h>

#include <algorithm>
#include <sstream>

#include "core/numbers.hpp"
#include "core/text.hpp"

namespace kumosim {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

struct Pieces {
  std::vector<std::string_view> date;  // numbers, and the month's name if it has one
  std::string_view clock;
  std::string half_of_day;
  std::string zone;
  bool has_dots = false;
};

std::string_view take(std::string_view& text, std::size_t length) {
  const std::string_view taken = text.substr(0, length);
  text.remove_prefix(taken.size());
  return taken;
}

std::string_view take_clock(std::string_view& text) {
  std::size_t end = std::min(text.find_first_not_of("0123456789:"), text.size());
  const bool has_fraction = end + 1 < text.size() && (text[end] == '.' || text[end] == ',') && is_digit(text[end + 1]);
  if (has_fraction) end = text.find_first_not_of(decimal_digits, end + 1);
  return take(text, end);
}

void add_word(std::string_view word, Pieces& pieces) {
  constexpr std::array<std::string_view, 16> fillers{"t",  "z",   "utc", "gmt", "at",  "st",  "nd",  "rd",
                                                     "th", "mon", "tue", "wed", "thu", "fri", "sat", "sun"};
  const std::string start = lower_case(word.substr(0, 3));
  if (start == "am" || start == "pm") {
    pieces.half_of_day = start;
  } else if (std::ranges::count(fillers, start) == 0) {
    pieces.date.push_back(word.substr(0, 3));
  }
}

Pieces cut(std::string_view text) {
  Pieces pieces;
  pieces.date.reserve(3);
  while (!text.empty()) {
    const auto digits = static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
    const auto letters = static_cast<std::size_t>(std::ranges::find_if_not(text, is_letter) - text.begin());
    if (letters > 0) {
      add_word(take(text, letters), pieces);
    } else if (digits > 0 && digits < 4 && pieces.clock.empty() && text.substr(digits).starts_with(':')) {
      pieces.clock = take_clock(text);
    } else if (digits > 0) {
      pieces.date.push_back(take(text, digits));
    } else if (!pieces.clock.empty() && (text[0] == '+' || text[0] == '-')) {
      pieces.zone = take(text, text.find_first_not_of("0123456789:", 1));
    } else {
      pieces.has_dots |= text[0] == '.';
      take(text, 1);
    }
  }
  return pieces;
}

/// Nothing unless the format takes all of the text.
template <class Value>
std::optional<Value> read_as(const std::string& format, const std::string& text) {
  static std::istringstream stream;  // making one costs more than reading with it
  stream.clear();
  stream.str(text);
  Value value{};
  date::from_stream(stream, format.c_str(), value);
  if (stream.fail() || stream.rdbuf()->in_avail() > 0) return {};
  return value;
}

std::optional<long> day_of(std::string_view year, std::string_view month, std::string_view day) {
  if (year.size() != 2 && year.size() != 4) return {};
  const std::string format = std::string(year.size() == 4 ? "%Y" : "%y") + (is_digit(month[0]) ? " %m %d" : " %b %d");
  const auto read =
      read_as<date::sys_days>(format, std::string(year) + " " + std::string(month) + " " + std::string(day));
  return read ? std::optional<long>(read->time_since_epoch().count()) : std::nullopt;
}

/// Fills in all that has to do with the date.
std::optional<Timestamp> read_date(std::vector<std::string_view> parts, bool has_dots) {
  if (parts.size() == 1 && parts[0].size() == 8)
    parts = {parts[0].substr(0, 4), parts[0].substr(4, 2), parts[0].substr(6)};
  if (parts.size() != 3) return {};
  if (is_letter(parts[0][0])) std::swap(parts[0], parts[1]);
  Timestamp stamp;
  stamp.has_date = true;
  const bool starts_with_year = parts[0].size() > 2;
  stamp.order_is_open = !starts_with_year && !has_dots && is_digit(parts[1][0]);
  const std::optional<long> day_first = day_of(parts[2], parts[1], parts[0]);
  const std::optional<long> year_first = day_of(parts[0], parts[1], parts[2]);
  if (stamp.order_is_open) {
    const std::optional<long> month_first = day_of(parts[2], parts[0], parts[1]);
    stamp.days_by_order = {month_first, day_first, month_first, year_first};
    return stamp;
  }
  stamp.days_by_order.fill(starts_with_year ? year_first : day_first);
  return stamp.days_by_order[0] ? std::optional(stamp) : std::nullopt;
}

/// Most rows have the date of the row before.
std::optional<Timestamp> date_of(const Pieces& pieces) {
  static std::string last_key;
  static std::optional<Timestamp> last;
  std::string key = pieces.has_dots ? "." : "/";
  for (const std::string_view part : pieces.date) key.append(part).append(" ");
  if (key != last_key) last = read_date(pieces.date, pieces.has_dots);
  last_key = std::move(key);
  return last;
}

/// A spreadsheet shows a time with a fraction of a second as mm:ss.0.
Timestamp::Clock kind_of_clock(std::string_view clock) {
  if (std::ranges::count(clock, ':') > 1) return Timestamp::Clock::full;
  const bool has_fraction = clock.find_first_of(".,") != std::string_view::npos;
  return has_fraction ? Timestamp::Clock::minutes_and_seconds : Timestamp::Clock::hours_and_minutes;
}

/// One or two digits after each colon. The library overflows on more, and uses an unset value for none.
bool has_plain_fields(std::string_view clock) {
  for (std::size_t colon = clock.find(':'); colon != std::string_view::npos; colon = clock.find(':', colon + 1)) {
    const std::size_t end = std::min(clock.find_first_not_of(decimal_digits, colon + 1), clock.size());
    const std::size_t digits = end - colon - 1;
    if (digits == 0 || digits > 2) return false;
  }
  return true;
}

std::optional<double> seconds_of(const Pieces& pieces, Timestamp::Clock kind) {
  constexpr std::size_t most_decimals = 9;
  if (!has_plain_fields(pieces.clock)) return {};
  std::string text(pieces.clock);
  std::ranges::replace(text, ',', '.');
  text.resize(std::min(text.size(), std::min(text.find('.'), text.size()) + 1 + most_decimals));
  std::string format = kind == Timestamp::Clock::minutes_and_seconds ? "%M:%S"
                       : pieces.half_of_day.empty()                  ? "%3H:%M"
                                                                     : "%I:%M";
  if (kind == Timestamp::Clock::full) format += ":%S";
  if (!pieces.half_of_day.empty()) {
    format += "%p";
    text += pieces.half_of_day;
  }
  const std::size_t after_colon = text.find(':') + 1;
  const bool has_few_minutes = text.substr(after_colon, 2) < "60" || !is_digit(text[after_colon + 1]);
  const auto time = read_as<std::chrono::nanoseconds>(format, text);
  if (!time || !has_few_minutes) return {};
  return std::chrono::duration<double>(*time).count();
}

std::optional<double> offset_of(const std::string& zone) {
  if (zone.empty()) return 0;
  // The library overflows on an offset that it cannot read.
  std::string shape = zone.substr(1);
  std::ranges::replace_if(shape, is_digit, '0');
  if (shape != "0" && shape != "00" && shape != "0000" && shape != "0:00" && shape != "00:00") return {};
  const bool has_colon = zone.find(':') != std::string::npos || zone.size() == 2;
  const auto midnight = read_as<date::sys_seconds>(has_colon ? "%F %Ez" : "%F %z", "1970-01-01 " + zone);
  return midnight ? std::optional(-static_cast<double>(midnight->time_since_epoch().count())) : std::nullopt;
}

std::optional<Timestamp> read_whole(std::string_view text) {
  const Pieces pieces = cut(text);
  const bool is_a_bare_number = pieces.date.size() == 1 && pieces.clock.empty();
  if (is_a_bare_number || (pieces.date.empty() && pieces.clock.empty())) return {};
  std::optional<Timestamp> stamp = pieces.date.empty() ? Timestamp() : date_of(pieces);
  if (!stamp || pieces.clock.empty()) return pieces.half_of_day.empty() ? stamp : std::nullopt;
  stamp->clock = kind_of_clock(pieces.clock);
  const std::optional<double> seconds = seconds_of(pieces, stamp->clock);
  const std::optional<double> offset = offset_of(pieces.zone);
  if (!seconds || !offset) return {};
  if (stamp->has_date && (stamp->clock == Timestamp::Clock::minutes_and_seconds || *seconds > 86'401)) return {};
  stamp->seconds = *seconds - *offset;
  return stamp;
}

/// The "07.5" of "18:00:07.5", or nothing.
std::string_view plain_seconds_in(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos || colon + 6 > text.size() || text[colon + 3] != ':') return {};
  const std::string_view rest = text.substr(colon + 4);
  if (!is_digit(rest[0]) || rest[0] > '5' || !is_digit(rest[1])) return {};
  const bool has_fraction = rest.size() > 3 && rest[2] == '.' && is_digit(rest[3]);
  const auto* end = std::find_if_not(rest.begin() + (has_fraction ? 3 : 0), rest.end(), is_digit);
  const bool goes_on = end != rest.end() && (*end == ',' || *end == '.' || *end == ':');
  return goes_on || (!has_fraction && end != rest.begin() + 2) ? std::string_view()
                                                               : std::string_view(rest.begin(), end);
}

}  // namespace

std::optional<Timestamp> Timestamp::parse(std::string_view text) {
  const std::string_view seconds = plain_seconds_in(text);
  if (seconds.empty()) return read_whole(text);
  // The library is slow, and the rows of a long trace mostly have the minute of the row before.
  static std::string last_minute;
  static std::optional<Timestamp> last;
  static std::string minute;
  minute.assign(text).replace(static_cast<std::size_t>(seconds.data() - text.data()), seconds.size(), "00");
  if (minute != last_minute) {
    last = read_whole(minute);
    last_minute = minute;
  }
  std::optional<Timestamp> stamp = last;
  if (stamp) stamp->seconds += parse_number(seconds);
  return stamp;
}

const std::vector<std::string>& date_order_names() {
  static const std::vector<std::string> names{"automatic", "day-first", "month-first", "year-first"};
  return names;
}

}  // namespace kumosim
