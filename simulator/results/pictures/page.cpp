#include "results/pictures/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/csv.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace kumosim {
namespace {

constexpr const char* style =
    "body{font:15px/1.5 system-ui,sans-serif;color:#1b1b1b;max-width:1100px;margin:2em auto;padding:0 1em}"
    "h2{margin-top:1.8em;border-bottom:1px solid #ccc}table{font-size:14px;border-collapse:collapse;margin:.6em 0}"
    "th,td{padding:.25em .55em;border-bottom:1px solid "
    "#e4e4e4;text-align:left;vertical-align:top}td.n{text-align:right}"
    "figure{display:inline-block;vertical-align:top;margin:.6em 1em .6em "
    "0;width:520px;max-width:100%}figure.wide{width:860px}"
    "img{max-width:100%}figcaption{color:#444;font-size:14px}pre{background:#f5f5f5;padding:1em}pre,.t{overflow-x:"
    "auto}";

std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text)
    result += std::string_view("&<>\"'").find(letter) == std::string_view::npos ? std::string(1, letter)
                                                                                : fmt::format("&#{};", int{letter});
  return result;
}

std::string url_encoded(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    result += byte >= 0x80 || byte < ' ' || std::string_view("%#&<>\"?").find(letter) != std::string_view::npos
                  ? fmt::format("%{:02X}", byte)
                  : std::string(1, letter);
  }
  return result;
}

std::string short_number(double value) {
  return !std::isfinite(value)     ? ""
         : std::abs(value) >= 1000 ? fmt::format("{:.0f}", value)
                                   : fmt::format("{:.4g}", value);
}

std::string cell(const std::string& text) {
  double number = 0;
  const bool is_number =
      !text.empty() &&
      std::from_chars(text.data(), text.data() + text.size(), number).ptr == text.data() + text.size() &&
      std::isfinite(number);
  return is_number ? "<td class=n>" + short_number(number) : "<td>" + escaped(text);
}

}  // namespace

Page::Page(const std::string& title)
    : html_(fmt::format(
          "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport content=\"width=device-width\">"
          "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; img-src data:; style-src "
          "'unsafe-inline'\">"
          "<title>{0}</title><style>{1}</style>\n<h1>{0}</h1>\n",
          escaped(title), style)) {}

void Page::heading(const std::string& text) { html_ += "<h2>" + escaped(text) + "</h2>\n"; }

void Page::paragraph(const std::string& text) {
  if (!text.empty()) html_ += "<p>" + escaped(text) + "</p>\n";
}

void Page::link(const std::string& text, const std::string& target) {
  html_ += fmt::format("<p><a href=\"./{}\">{}</a></p>\n", url_encoded(target), escaped(text));
}

void Page::table(const Rows& rows) {
  html_ += "<div class=t><table><tr>";
  for (const std::string& name : rows[0]) html_ += "<th>" + escaped(name);
  for (std::size_t i = 1; i < rows.size(); ++i) {
    html_ += "\n<tr>";
    for (const std::string& text : rows[i]) html_ += cell(text);
  }
  html_ += "</table></div>\n";
}

void Page::table(const fs::path& csv, const std::vector<std::string>& columns) {
  constexpr std::size_t most_rows = 100;
  CsvReader reader(csv, ',');
  Rows all;
  const CsvRow* row = nullptr;
  while ((row = reader.next()) != nullptr && all.size() <= most_rows) all.push_back(row->cells);
  Rows shown(all.size());
  for (const std::string& column : columns) {
    const auto index = static_cast<std::size_t>(std::ranges::find(all[0], column, unguarded) - all[0].begin());
    if (index == all[0].size() ||
        std::all_of(all.begin() + 1, all.end(), [&](const auto& cells) { return cells[index].empty(); }))
      continue;
    shown[0].push_back(column.ends_with("_ci95") ? "± 95%" : column_label({}, column));
    for (std::size_t i = 1; i < all.size(); ++i) shown[i].emplace_back(unguarded(all[i][index]));
  }
  table(shown);
  if (row != nullptr) paragraph(fmt::format("These are the first {} rows of {}.", most_rows, csv.filename().string()));
}

void Page::facts(const std::vector<std::pair<std::string, std::string>>& lines) {
  html_ += "<table>";
  for (const auto& [topic, text] : lines) html_ += fmt::format("<tr><th>{}<td>{}\n", escaped(topic), escaped(text));
  html_ += "</table>\n";
}

void Page::pictures(const std::vector<Picture>& pictures) {
  for (const Picture& picture : pictures) {
    const std::string svg = fs::exists(picture.svg) ? read_file(picture.svg, limits::table_bytes) : "";
    html_ += svg.find("width=\"640\"") != std::string::npos ? "<figure>" : "<figure class=wide>";
    if (svg.empty())
      paragraph(fmt::format("{} was not drawn: gnuplot or Graphviz is missing.", picture.svg.filename().string()));
    if (!svg.empty())
      html_ +=
          fmt::format("<img alt=\"{}\" src=\"data:image/svg+xml,{}\">",
                      escaped(picture.title.empty() ? picture.svg.stem().string() : picture.title), url_encoded(svg));
    html_ += "<figcaption>" + escaped(picture.note);
    Rows rows{{"", "kumosim", "published"}};
    for (const Picture::Comparison& one : picture.comparisons)
      rows.push_back({one.what, format_number(one.ours), format_number(one.published)});
    if (rows.size() > 1) table(rows);
    html_ += "</figcaption></figure>\n";
  }
}

void Page::listing(const std::string& summary, const std::string& text) {
  html_ += fmt::format("<details><summary>{}</summary><pre>{}</pre></details>\n", escaped(summary), escaped(text));
}

void Page::write(const fs::path& path) const { write_file(path, html_ + "</html>\n"); }

}  // namespace kumosim
