#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace kumosim {

enum class DateOrder { unknown, day_first, month_first, year_first };
const std::vector<std::string>& date_order_names();

/// A date, a time of day, or both, as people and programs write them.
struct Timestamp {
  enum class Clock { none, hours_and_minutes, minutes_and_seconds, full };

  /// By DateOrder, the days since 1970; nothing if there is no such day in that order.
  std::array<std::optional<long>, 4> days_by_order{};
  double seconds = 0;  ///< into the day, in UTC if a zone is given
  Clock clock = Clock::none;
  bool has_date = false;
  bool order_is_open = false;  ///< as in 01/02/03

  /// Nothing if the text has neither a date nor a time of day.
  static std::optional<Timestamp> parse(std::string_view text);
  [[nodiscard]] std::optional<long> days(DateOrder order) const {
    return days_by_order.at(static_cast<std::size_t>(order));
  }
};

}  // namespace kumosim
