#include "optimize/selection.hpp"

#include "support.hpp"

namespace kumosim::test {
namespace {

/// Six vertices with four options at two places, and three rows. A chain, or else a graph with forks and joins.
Selection random_selection(Random random, bool is_chain) {
  const auto cost = [&] {
    const Selection::Use use{static_cast<std::uint32_t>(random.below(3)), random.uniform()};
    return Selection::Cost{{random.uniform(), random.uniform(), random.uniform()}, {use}};
  };
  Selection selection;
  selection.capacity = {1.5 + random.uniform(), 1.5 + random.uniform(), 9};
  for (std::uint32_t to = 0; to < 6; ++to) {
    selection.vertices.push_back({{{cost(), 0}, {cost(), 0}, {cost(), 1}, {cost(), 1}}, 2, {0, 1, 2, 3}});
    for (std::uint32_t from = 0; from < to; ++from) {
      if (is_chain ? from + 1 != to : random.below(3) != 0) continue;
      Selection::Edge edge{from, to, true, {cost(), cost(), cost(), cost()}};
      if (random.below(3) == 0) edge.crossings[random.below(4)].reset();
      selection.edges.push_back(edge);
    }
  }
  return selection;
}

/// Written apart from Selection::cost_of().
std::optional<Metrics> metrics_of(const Selection& selection, const Selection::Pick& pick) {
  Metrics total;
  std::vector<double> used(selection.capacity.size());
  std::vector<double> ends;
  const auto add = [&](const Selection::Cost& cost) {
    total.price += cost.metrics.price;
    total.energy += cost.metrics.energy;
    used[cost.uses[0].row] += cost.uses[0].amount;
    return cost.metrics.response_time;
  };
  for (std::size_t vertex = 0; vertex < pick.size(); ++vertex) {
    double start = 0;
    for (const Selection::Edge& edge : selection.edges) {
      if (edge.to != vertex) continue;
      const std::optional<Selection::Cost>& crossing = edge.crossings[pick[edge.from] / 2 * 2 + pick[vertex] / 2];
      if (!crossing) return {};
      start = std::max(start, ends[edge.from] + add(*crossing));
    }
    ends.push_back(start + add(selection.vertices[vertex].options[pick[vertex]].cost));
  }
  total.response_time = std::ranges::max(ends);
  return std::ranges::equal(used, selection.capacity, std::less_equal()) ? std::optional(total) : std::nullopt;
}

double least_of_all(const Selection& selection, const Objective& objective, const Selection::IsWanted& is_wanted) {
  double least = infinity;
  for (std::uint32_t number = 0; number < 4096; ++number) {
    Selection::Pick pick;
    for (std::uint32_t vertex = 0; vertex < 6; ++vertex) pick.push_back(number >> (2 * vertex) & 3U);
    const std::optional<Metrics> metrics = metrics_of(selection, pick);
    if (metrics && is_wanted(*metrics)) least = std::min(least, objective.of(*metrics));
  }
  return least;
}

}  // namespace

TEST_CASE("the list, the search along a chain and GLPK each find the best pick that brute force finds") {
  int solvable = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Selection selection = random_selection(Random(seed, "selection"), seed % 2 == 0);
    const Objective objective{"", std::array{Metrics{1, 0, 0}, Metrics{0, 1, 0}, Metrics{1, 0.5, 2}}.at(seed % 3)};
    const double most_time = seed % 2 == 0 ? 4.5 : 2.5;
    const auto is_wanted = [&](const Metrics& metrics) {
      return metrics.response_time <= most_time && metrics.price <= 4.5;
    };
    const double least = least_of_all(selection, objective, is_wanted);
    solvable += least != infinity ? 1 : 0;
    const auto check = [&](const Selection::Found& found) {
      const std::optional<Metrics> metrics = found.pick ? metrics_of(selection, *found.pick) : std::nullopt;
      CHECK(found.is_proven);
      CHECK(std::min(1e9, metrics ? objective.of(*metrics) : infinity) == near(std::min(1e9, least)));
    };
    selection.narrow(is_wanted);
    const auto listed = selection.list(objective, is_wanted);
    check({listed.empty() ? std::nullopt : std::optional(listed[0].second), true});
    double work = 1e8;
    check(selection.solve(objective.weights, {{{1, 0, 0}, most_time}, {{0, 1, 0}, 4.5}}, {}, work));
    if (seed % 2 == 0) check(selection.best_of_chain(objective, is_wanted));
  }
  CHECK(solvable > 30);
  CHECK(solvable < 60);
}

}  // namespace kumosim::test
