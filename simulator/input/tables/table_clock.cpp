#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "input/tables/table.hpp"

namespace kumosim {
namespace {

/// "20240131", "202401311800" or "20240131180000".
std::optional<Timestamp> compact_date(std::string_view cell) {
  if ((cell.size() != 8 && cell.size() != 12 && cell.size() != 14) || !cell.starts_with("20") ||
      cell.find_first_not_of("0123456789") != std::string_view::npos)
    return {};
  const std::string digits = std::string(cell) + "000000";
  return Timestamp::parse(
      fmt::format("{} {}:{}:{}", cell.substr(0, 8), digits.substr(8, 2), digits.substr(10, 2), digits.substr(12, 2)));
}

}  // namespace

/// An order is ruled out by a row that it makes no day of. Those that are left must agree on the gaps between rows.
void Table::Clock::settle_date_order() {
  struct Interpretation {
    DateOrder order;
    std::optional<long> first;
    std::size_t digest = 0;
  };
  std::vector<Interpretation> readings{
      {DateOrder::month_first, {}}, {DateOrder::day_first, {}}, {DateOrder::year_first, {}}};
  CsvReader reader(table_.path_, table_.separator_);
  for (const CsvRow* row = nullptr; readings.size() > 1 && (row = reader.next()) != nullptr;) {
    const auto stamp = row->line > table_.header_line_ && column_.index < row->cells.size()
                           ? Timestamp::parse(row->cells[column_.index])
                           : std::nullopt;
    if (!stamp || !stamp->has_date) continue;
    std::erase_if(readings, [&](const Interpretation& reading) { return !stamp->days(reading.order); });
    for (Interpretation& reading : readings) {
      const long day = stamp->days(reading.order).value_or(0);
      reading.first = reading.first.value_or(day);
      reading.digest = reading.digest * 1'000'003 + static_cast<std::size_t>(day - *reading.first);
    }
  }
  if (std::ranges::any_of(readings,
                          [&](const Interpretation& reading) { return reading.digest != readings[0].digest; })) {
    table_.fail(
        column_,
        in_quotes(table_.text(column_)) +
            " may have its day, month and year in several orders; give date_order, or write dates as 2024-01-31");
  }
  order_ = readings.empty() ? DateOrder::month_first : readings[0].order;
}

double Table::Clock::read_date(const Timestamp& stamp) {
  if (stamp.order_is_open && order_ == DateOrder::unknown) settle_date_order();
  const std::optional<long> day = stamp.days(order_);
  if (!day) table_.fail(column_, in_quotes(table_.text(column_)) + " is not a day of the calendar");
  absolute_ = true;
  first_day_ = first_day_.value_or(*day);
  return static_cast<double>(*day - *first_day_) * 86'400 + stamp.seconds;
}

/// For a time with no date, which may have gone round since the last.
void Table::Clock::check_clock(const Timestamp& stamp) {
  const auto refuse = [&](const char* cause) { table_.fail(column_, in_quotes(table_.text(column_)) + cause); };
  const bool is_in_minutes = stamp.clock == Timestamp::Clock::minutes_and_seconds;
  if (last_clock_ != Timestamp::Clock::none && is_in_minutes != has_no_hours())
    refuse(" and the times above it are not all in hours or all in minutes; write as 18:00:00.5");
  last_clock_ = stamp.clock;
  const double gone_back = last_number_.value_or(0) - stamp.seconds;
  if (is_in_minutes && gone_back > 30 * 60)
    refuse(" may be in the next hour, which the format mm:ss.0 has cut off; save the column as hh:mm:ss.000");
  if (gone_back > 12 * 3600) refuse(" may be on the next day; add dates");
}

double Table::Clock::read() {
  std::string_view cell = table_.text(column_);
  const std::string plain = is_ascii(cell) ? "" : with_plain_characters(cell);
  if (!plain.empty()) cell = trim(plain);
  const auto refuse = [&](const char* cause) { table_.fail(column_, in_quotes(cell) + cause); };
  const bool has_date_marks = cell.find_first_of(":/") != std::string_view::npos;
  const bool looks_like_date = has_date_marks || !unit_of(cell).empty() || std::ranges::count(cell, '.') == 2;
  const std::optional<Timestamp> stamp = looks_like_date                 ? Timestamp::parse(cell)
                                         : column_.scale || last_number_ ? std::nullopt
                                                                         : compact_date(cell);
  if (has_date_marks && !stamp)
    refuse(" cannot be read as a date or time; write as 2024-01-31 18:00:00, with any zone as +09:00");
  const bool is_date = stamp && stamp->has_date;
  if (is_date ? last_number_.has_value() : first_day_.has_value())
    refuse(" is not of the same kind as the times above it");
  if (is_date) return read_date(*stamp);

  constexpr double day_number_of_2000 = 36'526;
  constexpr double day_number_of_2050 = 54'789;
  constexpr double epoch_in_1990 = 6.3e8;
  constexpr double epoch_in_5138 = 1e11;
  const double seconds =
      stamp ? stamp->seconds
            : table_.required_quantity({column_.index, Unit::time, column_.scale ? column_.scale : bare_unit_});
  if (seconds >= epoch_in_5138) refuse(" is too large for seconds; add the unit to the column's name, as timestamp_ms");
  if (seconds < 0) refuse(" is before the start");
  if (stamp) check_clock(*stamp);
  const bool is_first_bare_number = !last_number_ && !stamp && !column_.scale && unit_of(cell).empty();
  if (is_first_bare_number && seconds >= day_number_of_2000 && seconds < day_number_of_2050) {
    refuse(" may be seconds or a spreadsheet's day number; add _s or _days to the column's name");
  }
  if (!last_number_) absolute_ = seconds >= epoch_in_1990 || has_no_hours();
  last_number_ = seconds;
  return seconds;
}

}  // namespace kumosim
