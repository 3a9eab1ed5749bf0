#include "core/csv.hpp"

#include <csv.h>

#include <algorithm>
#include <charconv>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace kumosim {
namespace {

bool starts_formula(std::string_view text) {
  if (text.empty() || std::string_view("=+-@\t\r").find(text.front()) == std::string_view::npos) return false;
  double number = 0;
  return std::from_chars(text.data(), text.data() + text.size(), number).ptr != text.data() + text.size();
}

/// Such a cell has run on over whole rows, until the opening quote of a later cell.
bool has_swallowed_rows(std::string_view cell, char separator) {
  const bool has_opening_quote =
      cell.find("\n\"") != std::string_view::npos || cell.find(std::string{separator, '"'}) != std::string_view::npos;
  return has_opening_quote && std::ranges::count(cell, '"') % 2 == 1;
}

void delete_parser(csv_parser* parser) {
  csv_free(parser);
  delete parser;
}

}  // namespace

CsvReader::CsvReader(const fs::path& path, char separator)
    : path_(path), file_(path, limits::table_bytes), parser_(new csv_parser, delete_parser), rows_(1) {
  csv_init(parser_.get(), CSV_REPALL_NL);
  csv_set_delim(parser_.get(), static_cast<unsigned char>(separator));
}

const CsvRow* CsvReader::next() {
  while (handed_out_ == complete_) {
    if (!parse_more()) return nullptr;
  }
  return &rows_[handed_out_++];
}

bool CsvReader::parse_more() {
  if (ended_) return false;
  std::swap(rows_[0], rows_[complete_]);
  complete_ = handed_out_ = 0;
  const auto on_cell = [](void* text, std::size_t size, void* self) {
    static_cast<CsvReader*>(self)->add_cell({static_cast<const char*>(text), size});
  };
  const auto on_row = [](int terminator, void* self) { static_cast<CsvReader*>(self)->end_row(terminator); };
  const std::string_view piece = file_.next();
  const auto fail = [&](const char* cause) { throw InputError(Location::of_file(path_).at(line_, cells_ + 1), cause); };
  if (piece.find('\0') != std::string_view::npos) fail("this is not UTF-8 text; save it as CSV UTF-8");
  ended_ = piece.empty();
  unfinished_bytes_ += piece.size();
  if (!ended_) csv_parse(parser_.get(), piece.data(), piece.size(), on_cell, on_row, this);
  if (ended_)
    csv_set_opts(parser_.get(), CSV_STRICT | CSV_STRICT_FINI);  // lenient with stray quotes, but not with this
  if (ended_ && csv_fini(parser_.get(), on_cell, on_row, this) != 0) fail("a quotation mark is never closed");
  if (unclosed_) throw InputError(*unclosed_, "a quotation mark is never closed");
  if (unfinished_bytes_ > limits::line_bytes)
    fail("the row is above the limit of 1 MB; is a quotation mark never closed?");
  return true;
}

void CsvReader::add_cell(std::string_view text) {
  CsvRow& row = rows_[complete_];
  if (cells_ == 0) row.line = line_;
  if (row.cells.size() == cells_) row.cells.emplace_back();
  row.cells[cells_++] = trim(text);
  const auto breaks = static_cast<std::size_t>(std::ranges::count(text, '\n'));
  if (breaks > 0 && !unclosed_ && has_swallowed_rows(text, static_cast<char>(csv_get_delim(parser_.get()))))
    unclosed_ = Location::of_file(path_).at(line_, cells_);
  line_ += breaks;
}

void CsvReader::end_row(int terminator) {
  if (terminator != '\n' || !after_return_ || cells_ > 0) ++line_;
  after_return_ = terminator == '\r';
  unfinished_bytes_ = 0;
  if (cells_ == 0) return;
  std::vector<std::string>& cells = rows_[complete_].cells;
  cells.resize(cells_);
  cells_ = 0;
  if (std::ranges::all_of(cells, &std::string::empty)) return;
  if (++complete_ == rows_.size()) rows_.emplace_back();
}

CsvWriter::CsvWriter(const fs::path& path, const std::vector<std::string>& columns) : file_(path) {
  for (const std::string& column : columns) cell(column);
  end_row();
}

void CsvWriter::separate() {
  if (in_row_) file_.write(",");
  in_row_ = true;
}

CsvWriter& CsvWriter::cell(std::string_view text) {
  separate();
  const bool guard = starts_formula(text);
  const auto special = [](char c) { return c == ',' || c == '"' || c == ';' || c == '\n' || c == '\r' || c == '\t'; };
  if (!guard && std::ranges::none_of(text, special)) {
    file_.write(text);
    return *this;
  }
  const std::string guarded = (guard ? "'" : "") + std::string(text);
  std::string escaped(2 * guarded.size() + 2, 0);
  escaped.resize(csv_write(escaped.data(), escaped.size(), guarded.data(), guarded.size()));
  file_.write(escaped);
  return *this;
}

CsvWriter& CsvWriter::cell(double number) {
  separate();
  file_.write(format_number(number));
  return *this;
}

void CsvWriter::end_row() {
  file_.write("\n");
  in_row_ = false;
}

std::string_view unguarded(std::string_view cell) {
  return cell.starts_with('\'') && starts_formula(cell.substr(1)) ? cell.substr(1) : cell;
}

}  // namespace kumosim
