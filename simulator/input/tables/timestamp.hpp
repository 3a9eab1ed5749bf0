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
  struct Number {
    long value = 0;
    std::size_t digits = 0;
  };

  std::array<Number, 3> date{};  ///< year, month and day; as written, if `order_is_open`
  double seconds = 0;            ///< into the day, in UTC if a zone is given
  bool has_date = false;
  bool order_is_open = false;  ///< as in 01/02/03

  /// Nothing if the text has neither a date nor a time of day.
  static std::optional<Timestamp> parse(std::string_view text);
  /// Since 1970, or nothing if there is no such day.
  [[nodiscard]] std::optional<long> days(DateOrder order) const;
};

}  // namespace kumosim
