#pragma once

#include <filesystem>
#include <vector>

namespace kumosim {

/// A mixed-integer program that is minimised by GLPK. All variables are at least zero.
class Mip {
public:
  struct Term {
    std::size_t column;
    double factor;
  };
  using Terms = std::vector<Term>;

  enum class Status { optimal, infeasible, stopped };
  enum class Cuts { none, all };
  struct Result {
    Status status = Status::stopped;
    std::vector<double> values;   ///< the best solution found; empty if none
    std::vector<double> relaxed;  ///< the solution without integrality; empty if not reached
    double bound = 0;             ///< no solution costs less
  };

  std::size_t add_integer(double cost, double most) { return add_column(cost, most, true); }
  std::size_t add_real(double cost, double most) { return add_column(cost, most, false); }
  void add_cost(std::size_t column, double cost) { columns_[column].cost += cost; }
  /// A column may appear in several terms.
  void add_row(Terms terms, double least, double most);
  /// These columns add up to `count`, and belong to no other choice. The simplex method starts from the cheapest.
  void add_choice(Terms terms, double count);
  [[nodiscard]] std::size_t columns() const { return columns_.size(); }

  /// Spends from `work`, which counts simplex steps times the size of the model, so that a result never depends on
  /// the speed of the machine. `start` is a known solution, or empty.
  Result solve(double& work, const std::vector<double>& start = {}, Cuts cuts = Cuts::all) const;
  /// Only as far as `relaxed` and its bound.
  Result relax(double& work) const;
  /// In CPLEX LP format.
  void write(const std::filesystem::path& path) const;

private:
  struct Column {
    double cost;
    double most;
    bool integer;
  };
  struct Row {
    Terms terms;
    double least;
    double most;
  };
  class Problem;

  Result relax(Problem& problem, double& work) const;
  [[nodiscard]] double size() const { return static_cast<double>(columns_.size() + rows_.size() + 1); }
  std::size_t add_column(double cost, double most, bool integer) {
    columns_.push_back({cost, most, integer});
    return columns_.size() - 1;
  }

  std::vector<Column> columns_;
  std::vector<Row> rows_;
  std::vector<std::pair<std::size_t, std::size_t>> first_basis_;  // a row, and the column that is basic in its place
};

}  // namespace kumosim
