#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/files.hpp"

struct csv_parser;

namespace kumosim {

struct CsvRow {
  std::size_t line = 0;
  std::vector<std::string> cells;
};

/// Streams the rows of a CSV file that are not wholly empty.
class CsvReader {
public:
  CsvReader(const fs::path& path, char separator);
  /// The next row, valid until the next call, or null at the end.
  const CsvRow* next();

private:
  bool parse_more();
  void add_cell(std::string_view text);
  void end_row(int terminator);

  fs::path path_;
  InputFile file_;
  std::unique_ptr<csv_parser, void (*)(csv_parser*)> parser_;
  std::vector<CsvRow> rows_;  // reused from piece to piece, so that reading allocates nothing
  std::size_t complete_ = 0;
  std::size_t handed_out_ = 0;
  std::size_t cells_ = 0;
  std::size_t line_ = 1;
  std::size_t unfinished_bytes_ = 0;
  std::optional<Location> unclosed_;  // not thrown at once, which would be through the C library
  bool after_return_ = false;
  bool ended_ = false;
};

/// Writes a CSV file in which users' text stays text, even when a spreadsheet opens it.
class CsvWriter {
public:
  CsvWriter(const fs::path& path, const std::vector<std::string>& columns);

  CsvWriter& cell(std::string_view text);
  /// A value that is not finite leaves the cell empty.
  CsvWriter& cell(double number);
  CsvWriter& cell(std::size_t number) { return cell(static_cast<double>(number)); }
  void end_row();

  template <class... Cells>
  void row(const Cells&... cells) {
    (cell(cells), ...);
    end_row();
  }
  void close() { file_.close(); }

private:
  void separate();

  OutputFile file_;
  bool in_row_ = false;
};

/// The text that CsvWriter was given for this cell.
std::string_view unguarded(std::string_view cell);

}  // namespace kumosim
