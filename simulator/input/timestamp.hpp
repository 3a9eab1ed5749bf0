#pragma once

#include <optional>
#include <string_view>

namespace kumosim {

enum class DateOrder { unknown, day_first, month_first };

/// A date, a time of day, or both, as people and programs write them.
struct Timestamp {
  long year = 1970;
  long month = 1;  ///< as if written first, while `order_is_open`
  long day = 1;
  double seconds = 0;  ///< into the day, in UTC if a zone is given
  bool has_date = false;
  bool order_is_open = false;  ///< as in 01/02/2024

  /// Nothing if the text has neither a date nor a time of day.
  static std::optional<Timestamp> parse(std::string_view text);
  /// Since 1970. Throws ValueError if there is no such day.
  [[nodiscard]] long days(DateOrder order) const;
};

}  // namespace kumosim
