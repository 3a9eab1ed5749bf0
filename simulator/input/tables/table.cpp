#include "input/tables/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/limits.hpp"
#include "core/text.hpp"

namespace kumosim {
namespace {

/// "Arrival (ms)" becomes "Arrival_ms".
std::string joined_words(std::string_view header) {
  std::string result;
  for (const char letter : replace_all(std::string(header), "\u00a0", " ")) {
    const bool breaks = std::string_view(" \t\r\n-_/()[]#:*").find(letter) != std::string_view::npos;
    if (!breaks || (!result.empty() && result.back() != '_')) result += breaks ? '_' : letter;
  }
  if (result.ends_with('_')) result.pop_back();
  return result;
}

/// What follows the name in a header, or nothing if the header has another name. Underscores are optional.
std::optional<std::string> after_name(std::string_view header, std::string_view name) {
  const std::string words = joined_words(header);
  const std::string lower = lower_case(words);
  std::size_t at = 0;
  for (const char letter : lower_case(joined_words(name))) {
    if (letter == '_') continue;
    if (at < lower.size() && lower[at] == '_') ++at;
    if (at == lower.size() || lower[at++] != letter) return {};
  }
  return words.substr(at < words.size() && words[at] == '_' ? at + 1 : at);
}

std::optional<double> scale_of(std::string suffix, Unit unit) {
  const std::string lower = lower_case(suffix);
  if (unit == Unit::price) suffix = "/" + replace_all(lower.substr(lower.rfind('_') + 1), "per", "");
  // In a header, where everything is often in one case, "mb" means megabytes.
  // "Mb" may be megabits or title case, so it is not taken for a unit.
  if (unit == Unit::size && suffix.ends_with('b')) suffix.back() = suffix == lower ? 'B' : '?';
  if (unit == Unit::bandwidth)
    suffix = suffix.ends_with("BPS") ? lower : replace_all(replace_all(suffix, "_per_", "/"), "_", "/");
  try {
    return parse_quantity("1 " + (lower == "percent" ? "%" : suffix), unit).value;
  } catch (const ValueError&) {
    return {};
  }
}

bool says_missing(std::string_view cell) {
  if (cell.empty() || cell.size() > 9 || (cell[0] >= '0' && cell[0] <= '9')) return cell.empty();
  static const std::set<std::string, std::less<>> words{"-",   "\u2013", "\u2014", "na",  "n/a",  "#n/a",
                                                        "nan", "null",   "none",   "inf", ".inf", "unlimited"};
  return words.contains(lower_case(cell));
}

double length_on_a_clock(std::string_view cell) {
  const std::optional<Timestamp> length = Timestamp::parse(cell);
  if (!length || length->has_date || length->seconds < 0)
    throw ValueError(in_quotes(cell) + " is not a length of time");
  if (length->clock == Timestamp::Clock::hours_and_minutes)
    throw ValueError(in_quotes(cell) + " may be hours and minutes, or minutes and seconds; write as 1:30:00");
  return length->seconds;
}

/// Data can start with a hash too: an id such as #1, or a spreadsheet's #REF!.
bool is_comment(const std::vector<std::string>& cells) {
  const std::string& first = cells[0];
  const bool alone = cells.size() == 1 && !first.ends_with('!') && !first.ends_with('?') && !says_missing(first);
  return first.starts_with("# ") || (first.starts_with('#') && alone);
}

}  // namespace

Table::Table(const fs::path& path, const std::vector<std::string>& landmark, std::string currency)
    : currency_(std::move(currency)), path_(path), file_(Location::of_file(path)) {
  find_header(landmark);
  uses_.resize(header_.size());
  reader_.emplace(path, separator_);
  while (reader_->next()->line < header_line_) {
  }
}

void Table::find_header(const std::vector<std::string>& landmark) {
  constexpr std::size_t most_title_rows = 30;
  const auto is_landmark = [&](const std::string& cell) {
    return std::ranges::any_of(landmark, [&](const std::string& name) {
      const std::optional<std::string> rest = after_name(cell, name);
      return rest && (rest->empty() || scale_of(*rest, Unit::time));
    });
  };
  std::optional<InputError> unreadable;
  std::ptrdiff_t most_names = 0;
  for (const char separator : {',', ';', '\t', '|'}) {
    try {
      CsvReader reader(path_, separator);
      const CsvRow* row = nullptr;
      for (std::size_t rows = 0; rows < most_title_rows && (row = reader.next()) != nullptr; ++rows) {
        const std::ptrdiff_t names = std::ssize(row->cells) - std::ranges::count(row->cells, "");
        if (names <= most_names || std::ranges::none_of(row->cells, is_landmark)) continue;
        most_names = names;
        header_ = row->cells;
        header_line_ = row->line;
        separator_ = separator;
      }
    } catch (const InputError& failure) {
      if (!unreadable) unreadable = failure;
    }
  }
  if (header_.empty())
    throw unreadable.value_or(
        InputError(file_.at(1, 1), fmt::format("no header row has a column named {}", fmt::join(landmark, " or "))));
  if (header_.size() == 1) separator_ = '\t';  // in a single column, a comma can only be part of a value
}

/// Ids and notes can look like numbers. So the columns of quantities decide, and an unknown column can only confirm the
/// decimal comma that goes with another separator.
DecimalMark Table::find_decimal_mark() const {
  constexpr std::size_t rows_sampled = 2000;
  DecimalMark otherwise = separator_ == ',' ? DecimalMark::point : DecimalMark::unknown;
  CsvReader reader(path_, separator_);
  const CsvRow* row = nullptr;
  for (std::size_t rows = 0; rows < rows_sampled && (row = reader.next()) != nullptr; ++rows) {
    if (row->line <= header_line_) continue;
    for (std::size_t i = 0; i < std::min(row->cells.size(), uses_.size()); ++i) {
      const DecimalMark mark = decimal_mark_of(row->cells[i]);
      if (uses_[i] == Use::quantity && mark != DecimalMark::unknown) return mark;
      if (uses_[i] == Use::none && mark == DecimalMark::comma && separator_ != ',') otherwise = mark;
    }
  }
  return otherwise;
}

Table::Column Table::find(const std::vector<std::string>& names, Unit unit) {
  Column column{SIZE_MAX, unit, {}};
  asked_for_.push_back(names[0]);
  for (auto name = names.begin(); name != names.end() && !column; ++name) {
    for (std::size_t i = 0; i < header_.size(); ++i) {
      const std::optional<std::string> rest = after_name(header_[i], *name);
      const std::optional<double> scale = rest && !rest->empty() ? scale_of(*rest, unit) : std::nullopt;
      if (!rest || (!rest->empty() && !scale)) continue;
      if (column)
        throw InputError(file_.at(header_line_, i + 1),
                         fmt::format("column {} repeats {}", in_quotes(header_[i]), in_quotes(header_[column.index])));
      for (const std::string& word : split(unit == Unit::price ? *rest : "", '_')) {
        if (word.size() != 3 || lower_case(word) == "per" || seconds_in(word) || same_currency(word, currency_))
          continue;
        throw InputError(file_.at(header_line_, i + 1),
                         fmt::format("this column is in {}, but the currency is {}", word, currency_));
      }
      column = {i, unit, scale};
      uses_[i] = unit == Unit::number ? Use::text_or_count : Use::quantity;
    }
  }
  return column;
}

Table::Column Table::require(const std::vector<std::string>& names, Unit unit) {
  const Column column = find(names, unit);
  if (!column)
    throw InputError(file_.at(header_line_, 1),
                     fmt::format("the header has no column named {}", fmt::join(names, " or ")));
  return column;
}

std::vector<std::string> Table::unused_columns() const {
  std::vector<std::string> unused;
  for (std::size_t i = 0; i < header_.size(); ++i) {
    if (uses_[i] != Use::none || header_[i].empty()) continue;
    const std::string words = lower_case(joined_words(header_[i]));
    for (std::size_t end = words.size(); end != std::string::npos && end > 4; end = words.rfind('_', end - 1)) {
      const std::string* meant = likely_meant(words.substr(0, end), asked_for_);
      if (meant == nullptr && !words.starts_with("max_")) continue;
      throw InputError(file_.at(header_line_, i + 1),
                       meant != nullptr
                           ? fmt::format("unknown column {}; did you mean {}, with its unit if it has one?",
                                         in_quotes(header_[i]), in_quotes(*meant))
                           : unknown_name("column", header_[i], asked_for_));
    }
    unused.push_back(header_[i]);
  }
  return unused;
}

bool Table::next() {
  if (row_ == nullptr) mark_ = find_decimal_mark();
  while ((row_ = reader_->next()) != nullptr && (is_comment(row_->cells) || row_->cells == header_)) {
  }
  for (std::size_t i = header_.size(); row_ != nullptr && i < row_->cells.size(); ++i) {
    if (row_->cells[i].empty()) continue;
    throw InputError(file_.at(row_->line, i + 1),
                     fmt::format("the row has more cells than the header's {}; put a value that holds \"{}\" in quotes",
                                 header_.size(), separator_));
  }
  return row_ != nullptr;
}

std::string_view Table::text(const Column& column) const {
  if (column.index >= row_->cells.size() || says_missing(row_->cells[column.index])) return {};
  const std::string& cell = row_->cells[column.index];
  if (!is_utf8(cell)) fail(column, not_utf8(cell));
  return unguarded(cell);
}

void Table::fail(const Column& column, std::string_view cause) const {
  throw InputError(where(column), fmt::format("{} {}", header_[column.index], cause));
}

/// Takes the currency off a price such as "$500" or "500 JPY", and checks it.
std::string_view Table::without_currency(std::string_view cell) const {
  const std::size_t first = cell.find_first_of("0123456789");
  if (first == std::string_view::npos || cell[0] == '-' || cell[0] == '.' || cell[0] == '+') return cell;
  check_currency(trim(cell.substr(0, first)), currency_);
  cell.remove_prefix(first);
  const std::string_view after = unit_of(cell);
  check_currency(trim(after.substr(0, std::min(after.find('/'), after.find("per ")))), currency_);
  return after.find('/') == std::string_view::npos && after.find("per ") == std::string_view::npos
             ? trim(cell.substr(0, cell.size() - after.size()))
             : cell;
}

std::optional<double> Table::quantity(const Column& column) const {
  std::string_view cell = text(column);
  if (cell.empty()) return {};
  try {
    const std::string plain = is_ascii(cell) ? "" : with_plain_characters(cell);
    if (!plain.empty()) cell = trim(plain);
    if (column.unit == Unit::price) cell = without_currency(cell);
    if (column.unit == Unit::time && cell.find(':') != std::string_view::npos) return length_on_a_clock(cell);
    if (!unit_of(cell).empty() && (cell.back() < '0' || cell.back() > '9'))
      return parse_quantity(cell, column.unit, mark_).value;
    if (separator_ == ';' && mark_ == DecimalMark::unknown && cell.find('.') != std::string_view::npos &&
        decimal_mark_of(cell) == DecimalMark::unknown) {
      throw ValueError(
          in_quotes(cell) +
          " is ambiguous in a file with semicolons; leave out thousands separators, or write a decimal comma");
    }
    const double number = parse_number(cell, mark_);
    if (number < 0) throw ValueError(in_quotes(cell) + " must not be negative");
    if (number * column.scale.value_or(1) > limits::largest_number) throw ValueError(in_quotes(cell) + " is too large");
    if (column.scale) return number * *column.scale;
    const bool needs_no_unit = column.unit == Unit::number || column.unit == Unit::cores;
    return needs_no_unit ? number : parse_quantity(cell, column.unit, mark_).value;
  } catch (const ValueError& failure) {
    fail(column, failure.what());
  }
}

std::optional<double> Table::signed_number(const Column& column) const {
  if (text(column).empty()) return {};
  try {
    return parse_number(trim(with_plain_characters(text(column))), mark_);
  } catch (const ValueError& failure) {
    fail(column, failure.what());
  }
}

double Table::required_quantity(const Column& column) const {
  const std::optional<double> value = quantity(column);
  if (!value) fail(column, "has no value");
  return *value;
}

}  // namespace kumosim
