#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/csv.hpp"
#include "core/error.hpp"
#include "core/units.hpp"
#include "input/tables/timestamp.hpp"

namespace kumosim {

/// A CSV file as a spreadsheet or a person saved it: any usual separator and decimal mark, titles above the header,
/// columns in any order and letter case, and units in the header or in the cells.
class Table {
public:
  struct Column {
    std::size_t index = SIZE_MAX;
    Unit unit = Unit::number;
    std::optional<double> scale;  ///< of the unit in the header

    explicit operator bool() const { return index != SIZE_MAX; }
  };

  /// The header is the first row with a column that has one of the names in `landmark`.
  Table(const fs::path& path, const std::vector<std::string>& landmark, std::string currency = "");

  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
  /// The column with one of these names, perhaps followed by a unit, as `arrival_s` or `Arrival (ms)`.
  Column find(const std::vector<std::string>& names, Unit unit = Unit::number);
  Column require(const std::vector<std::string>& names, Unit unit = Unit::number);
  /// The columns that find() was not asked for. Throws if one looks like a slip for a name that it was asked for.
  [[nodiscard]] std::vector<std::string> unused_columns() const;

  /// Find all columns before the first call.
  bool next();
  /// Empty if the column or the cell is missing, or the cell says so, as "N/A".
  [[nodiscard]] std::string_view text(const Column& column) const;
  [[nodiscard]] std::optional<double> quantity(const Column& column) const;
  /// A plain number, which may be negative.
  [[nodiscard]] std::optional<double> signed_number(const Column& column) const;
  [[nodiscard]] double required_quantity(const Column& column) const;
  [[nodiscard]] Location where(const Column& column) const {
    return file_.at(row_ != nullptr ? row_->line : header_line_, column.index + 1);
  }
  [[noreturn]] void fail(const Column& column, std::string_view cause) const;

  /// Reads a column of times, given as numbers or as dates.
  class Clock {
  public:
    /// `bare_unit` is the seconds that a number stands for if neither it nor the header has a unit.
    Clock(const Table& table, const Column& column, DateOrder order, std::optional<double> bare_unit = {})
        : table_(table), column_(column), order_(order), bare_unit_(bare_unit) {}
    /// Seconds from a fixed moment.
    double read();
    /// Whether that moment is arbitrary, so that times should count from the earliest.
    [[nodiscard]] bool is_absolute() const { return absolute_; }
    [[nodiscard]] bool has_only_numbers() const { return !first_day_ && last_clock_ == Timestamp::Clock::none; }
    [[nodiscard]] bool has_no_hours() const { return last_clock_ == Timestamp::Clock::minutes_and_seconds; }

  private:
    void settle_date_order();
    double read_date(const Timestamp& stamp);
    void check_clock(const Timestamp& stamp);

    const Table& table_;
    Column column_;
    DateOrder order_;
    std::optional<double> bare_unit_;
    std::optional<long> first_day_;
    std::optional<double> last_number_;
    Timestamp::Clock last_clock_ = Timestamp::Clock::none;
    bool absolute_ = false;
  };

private:
  enum class Use { none, text_or_count, quantity };

  void find_header(const std::vector<std::string>& landmark);
  [[nodiscard]] DecimalMark find_decimal_mark() const;
  [[nodiscard]] std::string_view without_currency(std::string_view cell) const;

  std::string currency_;
  fs::path path_;
  Location file_;
  char separator_ = ',';
  DecimalMark mark_ = DecimalMark::unknown;
  std::size_t header_line_ = 0;
  std::vector<std::string> header_;
  std::vector<Use> uses_;
  std::vector<std::string> asked_for_;
  std::optional<CsvReader> reader_;
  const CsvRow* row_ = nullptr;
};

}  // namespace kumosim
