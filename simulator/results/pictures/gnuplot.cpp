#include "results/pictures/gnuplot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "results/pictures/palette.hpp"

namespace kumosim {
namespace {

using Type = Plot::Type;

/// Whatever gnuplot could take for a quote, a command, a macro or an escape is written in octal.
std::string literal(const std::string& text) {
  std::string result = "\"";
  for (const char letter : text) {
    const bool special = std::string_view("\"'`@\\#;$").find(letter) != std::string_view::npos;
    // After a leading 0 gnuplot reads four digits.
    result += letter >= 0 && letter < ' ' ? " "
              : !special                  ? std::string(1, letter)
                                          : fmt::format("\\{:0{}o}", int{letter}, letter < '@' ? 4 : 3);
  }
  return result + "\"";
}

class Script {
public:
  Script(const Plot& plot, const PlotData& data) : plot_(plot), data_(data), file_(literal(plot.name.text + ".dat")) {}

  void write(const fs::path& folder) {
    for (std::size_t i = 0; i < data_.series.size(); ++i) add_series(i);
    add_published();
    set_axes();
    if (clauses_.empty()) clauses_.emplace_back("[0:1] [0:1] NaN notitle");
    const double height =
        plot_.type == Type::gantt  ? std::clamp(1.6 + 0.35 * static_cast<double>(data_.y_categories.size()), 2.2, 12.0)
        : plot_.type == Type::grid ? 3.4
                                   : 3.8 + 0.12 * static_cast<double>(std::min<std::size_t>(data_.series.size(), 40));
    const double width =
        plot_.type == Type::grid || plot_.type == Type::gantt || data_.x_categories.size() > 7 ? 8 : 6.4;
    write_file(folder / (plot_.name.text + ".dat"), numbers_);
    write_file(
        folder / (plot_.name.text + ".gp"),
        fmt::format(
            "set encoding utf8\nset terminal svg size {:.0f},{:.0f} font 'Helvetica,14' noenhanced background "
            "'white'\nset output {}\n{}plot {}\n"
            "set terminal pdfcairo size {:.3g}in,{:.3g}in font 'Helvetica,13' noenhanced\nset output {}\nreplot\n",
            100 * width, 100 * height, literal(plot_.name.text + ".svg"), settings_, fmt::join(clauses_, ", \\\n     "),
            width, height, literal(plot_.name.text + ".pdf")));
  }

private:
  template <class... Values>
  void set(fmt::format_string<Values...> format, Values&&... values) {
    settings_ += "set " + fmt::format(format, std::forward<Values>(values)...) + "\n";
  }

  /// Starts a block of the data file, and returns how a clause refers to it.
  std::string begin_block(const std::string& label) {
    numbers_ += fmt::format("{}# {}\n", blocks_ > 0 ? "\n\n" : "", literal(label));
    return fmt::format("{} index {}", file_, blocks_++);
  }

  void add_row(std::initializer_list<double> values) {
    for (const double value : values) numbers_ += format_number(value) + " ";
    numbers_.back() = '\n';
  }

  [[nodiscard]] double bar_width() const {
    return plot_.type == Type::bars ? 0.8 / static_cast<double>(data_.series.size()) : 0.6;
  }
  [[nodiscard]] double offset(std::size_t series) const {
    return plot_.type == Type::bars ? (static_cast<double>(series) + 0.5) * bar_width() - 0.4 : 0;
  }

  void add_series(std::size_t index) {
    const PlotData::Series& series = data_.series[index];
    const std::string block = begin_block(series.label);
    const std::string title = data_.series.size() > 1 || !plot_.by.empty() ? "title " + literal(series.label)
                              : plot_.published.empty()                    ? "notitle"
                                                                           : "title 'kumosim'";
    const std::string look =
        fmt::format("linecolor '{}' {}", colour(plot_.type == Type::grid ? 8 + index % 8 : index), title);
    stack_.resize(data_.x_categories.size());
    // A sample stands for the interval that it ends.
    if (plot_.type == Type::time_series) add_row({0, series.points[0].y, 0});
    for (const auto& [x, y, extra] : series.points) {
      switch (plot_.type) {
        case Type::stacked_bars: {
          double& below = stack_[static_cast<std::size_t>(x)];
          add_row({x, y, x - 0.3, x + 0.3, below, below + y});
          below += y;
          break;
        }
        case Type::gantt:
          add_row({x, y, x, extra, y - 0.35, y + 0.35});
          break;
        case Type::grid:
          add_row({x, y, x - 0.5, x + 0.5, y - 0.5, y + 0.5});
          break;
        default:
          add_row({x + offset(index), y, extra});
      }
    }
    const std::string stroke = fmt::format("linewidth 2 dashtype {}", 1 + index / 8);
    switch (plot_.type) {
      case Type::lines:
        clauses_.push_back(fmt::format("{} using 1:2 with linespoints {} pointtype {} pointsize 0.7 {}", block, stroke,
                                       5 + index % 5 * 2, look));
        break;
      case Type::cdf:
        clauses_.push_back(fmt::format("{} using 1:2 with lines {} {}", block, stroke, look));
        break;
      case Type::time_series:
        clauses_.push_back(fmt::format("{} using 1:2 with fsteps {} {}", block, stroke, look));
        break;
      case Type::bars:
        clauses_.push_back(fmt::format("{} using 1:2:({}) with boxes {}", block, format_number(bar_width()), look));
        break;
      default:
        clauses_.push_back(fmt::format("{} using 1:2:3:4:5:6 with boxxyerror {}", block, look));
    }
    if (data_.has_intervals && (plot_.type == Type::lines || plot_.type == Type::bars)) {
      clauses_.push_back(fmt::format("{} using 1:2:3 with yerrorbars pointtype -1 linecolor '{}' notitle", block,
                                     plot_.type == Type::bars ? "#333333" : colour(index)));
    }
    if (plot_.type == Type::grid)
      clauses_.push_back(
          fmt::format("{} using 1:2:({}) with labels rotate by 90 font ',11' notitle", block, literal(series.label)));
  }

  void add_published() {
    if (plot_.published.empty()) return;
    clauses_.push_back(
        begin_block("published") +
        " using 1:2 with points pointtype 12 pointsize 1.3 linewidth 2 linecolor 'black' title 'published'");
    for (const Plot::Published& point : plot_.published)
      add_row({data_.position(point.x) + offset(data_.series_index(point.series)), point.y});
  }

  void set_tics(char axis, const std::vector<std::string>& categories) {
    std::vector<std::string> tics;
    std::size_t longest = 0;
    for (std::size_t i = 0; i < categories.size(); i += categories.size() / 40 + 1) {
      const std::string label = value_label(plot_, categories[i]);
      tics.push_back(fmt::format("{} {}", literal(replace_all(label, "%", "%%")), i));  // a tic label is a format
      longest = std::max(longest, label.size());
    }
    const bool crowded = axis == 'x' && (longest + 1) * tics.size() > 66;
    set("{}tics ({}) scale 0{}", axis, fmt::join(tics, ", "),
        !crowded                   ? ""
        : plot_.type == Type::grid ? " rotate by 90 right"
                                   : " rotate by 35 right");
    const double last = static_cast<double>(categories.size()) - 0.5;
    axis == 'x' ? set("xrange [-0.5:{}]", last) : set("yrange [{}:-0.5]", last);
  }

  void set_axes() {
    if (!plot_.title.empty()) set("title {}", literal(plot_.title));
    if (!data_.remark.empty()) set("label {} at screen 0.005,0.02 font ',10'", literal(data_.remark));
    set("xlabel {}", literal(data_.x_label));
    set("ylabel {}", literal(data_.y_label));
    set("border 3 back linecolor '#444444'\nset tics nomirror out\nset style fill solid 1 border linecolor "
        "'white'\nset errorbars 1.5\nset pointintervalbox 0.001\nset rmargin 4");
    plot_.type == Type::grid
        ? set("key off\nset ytics 1")
        : set("key below Left reverse samplen 2 width 1 height 1\nset grid {}tics linetype 1 linecolor '#e4e4e4'",
              plot_.type == Type::gantt ? 'x' : 'y');
    if (!data_.x_categories.empty()) set_tics('x', data_.x_categories);
    if (!data_.y_categories.empty()) set_tics('y', data_.y_categories);
    const auto [left, right, least, most] = extent_of(data_);
    const bool spans_decades = plot_.type == Type::cdf && left > 0 && right > 300 * left;
    const bool log_x = (plot_.log_x || spans_decades) && data_.x_categories.empty() && right > 0;
    if (log_x) set("logscale x");
    if (log_x) set("format x '%g'");  // by default, every label has as many decimals as the smallest
    if (plot_.type == Type::lines && data_.x_categories.empty() && !log_x && right > left)
      set("xrange [{}:{}]", format_number(left - (right - left) / 20), format_number(right + (right - left) / 20));
    if (plot_.type == Type::time_series) set("xrange [0:*]");
    if (plot_.type == Type::grid) return set("yrange [-0.5:{}]", format_number(std::max(most, 0.0) + 0.5));
    if (plot_.type == Type::gantt) return;
    if (plot_.log_y && most > 0) return set("logscale y");
    if (plot_.type == Type::cdf) return set("yrange [0:1.02]");
    set("offsets 0, 0, graph 0.06, {}", plot_.from_zero && least >= 0 ? "0" : "graph 0.06");
    if (plot_.from_zero && least >= 0) set("yrange [0:{}]", most > 0 ? "*" : "1");
  }

  const Plot& plot_;
  const PlotData& data_;
  std::string file_;
  std::string numbers_;
  std::string settings_;
  std::vector<std::string> clauses_;
  std::vector<double> stack_;
  std::size_t blocks_ = 0;
};

}  // namespace

void write_gnuplot(const Plot& plot, const PlotData& data, const fs::path& folder) { Script(plot, data).write(folder); }

}  // namespace kumosim
