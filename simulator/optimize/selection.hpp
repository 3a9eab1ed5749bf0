#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "model/workload.hpp"

namespace kumosim {

/// Gives each vertex of a graph one of its options, within capacities. The time of such a pick is that of its longest
/// path. Its price and energy are sums.
class Selection {
public:
  struct Use {
    std::uint32_t row;
    double amount;
  };
  struct Cost {
    Metrics metrics;
    SmallVector<Use, 2> uses;
  };
  struct Option {
    Cost cost;
    std::uint32_t place = 0;  ///< edges cost the same for all options of a place
  };
  struct Vertex {
    std::vector<Option> options;
    std::size_t places = 1;
    std::vector<std::uint32_t> open;  ///< the options that may still be picked
  };
  /// It leads to a later vertex.
  struct Edge {
    std::uint32_t from;
    std::uint32_t to;
    bool takes_time;  ///< otherwise it only restricts the places of its ends
    /// By the place of `from`, and then that of `to`. Nothing where the two cannot be joined.
    std::vector<std::optional<Cost>> crossings;
  };
  /// An option for each vertex.
  using Pick = std::vector<std::uint32_t>;
  using IsWanted = std::function<bool(const Metrics&)>;

  struct Found {
    std::optional<Pick> pick;
    bool is_proven = false;  ///< that none is better, or that there is none
  };
  /// A weighted sum of the metrics, and the most that it may be.
  struct Limit {
    Metrics weights;
    double most;
  };

  std::vector<Vertex> vertices;
  std::vector<Edge> edges;  ///< in the order of `to`
  std::vector<double> capacity;

  [[nodiscard]] const std::optional<Cost>& crossing(const Edge& edge, std::uint32_t from, std::uint32_t to) const {
    return edge.crossings[vertices[edge.from].options[from].place * vertices[edge.to].places +
                          vertices[edge.to].options[to].place];
  }
  /// Nothing if it does not fit. The rows that it overfills are added to `overfull`, if given.
  [[nodiscard]] std::optional<Metrics> cost_of(const Pick& pick, std::vector<std::uint32_t>* overfull = nullptr) const;
  /// Of the open options.
  [[nodiscard]] double count_picks() const;

  /// Closes the options that are in no wanted pick, as far as bounds tell. What is worse in all metrics than something
  /// unwanted must be unwanted too.
  void narrow(const IsWanted& is_wanted);
  /// Each vertex in turn takes the option that looks best and still fits.
  [[nodiscard]] std::optional<Pick> guess(const Objective& objective) const;
  /// All wanted picks that fit, the best first.
  [[nodiscard]] std::vector<std::pair<Metrics, Pick>> list(const Objective& objective, const IsWanted& is_wanted) const;

  [[nodiscard]] bool is_chain() const;
  /// The best wanted pick of a chain, found by keeping only those beginnings that no other beats in everything.
  [[nodiscard]] Found best_of_chain(const Objective& objective, const IsWanted& is_wanted) const;
  /// The pick with the least weighted sum, other than the `excluded`, found by GLPK. Spends from `work`.
  [[nodiscard]] Found solve(const Metrics& weights, const std::vector<Limit>& limits, const std::vector<Pick>& excluded,
                            double& work) const;

private:
  /// By vertex and option, the least of each metric in any pick that has it.
  [[nodiscard]] std::vector<std::vector<Metrics>> bounds() const;
};

}  // namespace kumosim
