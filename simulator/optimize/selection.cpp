#include "optimize/selection.hpp"

#include <algorithm>

namespace kumosim {
namespace {

/// The least of something over the open options of a vertex.
template <class Value>
double least_over(const Selection::Vertex& vertex, Value value) {
  double least = infinity;
  for (const std::uint32_t option : vertex.open) least = std::min(least, value(option));
  return least;
}

double metric_of(const std::optional<Selection::Cost>& crossing, double Metrics::*metric) {
  return crossing ? crossing->metrics.*metric : infinity;
}

using ByOption = std::vector<std::vector<double>>;

ByOption zeros(const Selection& selection) {
  ByOption values;
  for (const Selection::Vertex& vertex : selection.vertices) values.emplace_back(vertex.options.size());
  return values;
}

/// The least time before each option can begin, or after it has ended.
ByOption least_times(const Selection& selection, bool before) {
  ByOption times = zeros(selection);
  std::vector<const Selection::Edge*> edges;
  for (const Selection::Edge& edge : selection.edges) {
    if (edge.takes_time) edges.push_back(&edge);
  }
  if (!before) std::ranges::stable_sort(edges, std::greater(), &Selection::Edge::from);
  for (const Selection::Edge* edge : edges) {
    const std::uint32_t near = before ? edge->to : edge->from;
    const std::uint32_t far = before ? edge->from : edge->to;
    for (const std::uint32_t own : selection.vertices[near].open) {
      const double least = least_over(selection.vertices[far], [&](std::uint32_t other) {
        const auto& crossing = before ? selection.crossing(*edge, other, own) : selection.crossing(*edge, own, other);
        return times[far][other] + selection.vertices[far].options[other].cost.metrics.response_time +
               metric_of(crossing, &Metrics::response_time);
      });
      times[near][own] = std::max(times[near][own], least);
    }
  }
  return times;
}

/// The least sum of a metric over all vertices and edges, given each option.
ByOption least_sums(const Selection& selection, double Metrics::*metric) {
  ByOption sums = zeros(selection);
  double of_all = 0;
  const auto add = [&](std::uint32_t vertex, const auto& value) {
    const double least = least_over(selection.vertices[vertex], value);
    for (const std::uint32_t option : selection.vertices[vertex].open)
      sums[vertex][option] += least == infinity ? 0 : value(option) - least;
    return least;
  };
  for (std::uint32_t vertex = 0; vertex < selection.vertices.size(); ++vertex)
    of_all +=
        add(vertex, [&](std::uint32_t own) { return selection.vertices[vertex].options[own].cost.metrics.*metric; });
  for (const Selection::Edge& edge : selection.edges) {
    const auto between = [&](std::uint32_t from, std::uint32_t to) {
      return metric_of(selection.crossing(edge, from, to), metric);
    };
    of_all += add(edge.from, [&](std::uint32_t from) {
      return least_over(selection.vertices[edge.to], [&](std::uint32_t to) { return between(from, to); });
    });
    add(edge.to, [&](std::uint32_t to) {
      return least_over(selection.vertices[edge.from], [&](std::uint32_t from) { return between(from, to); });
    });
  }
  for (std::vector<double>& of_vertex : sums) {
    for (double& sum : of_vertex) sum += of_all;
  }
  return sums;
}

/// A pick that is being made, vertex by vertex.
class Beginning {
public:
  explicit Beginning(const Selection& selection) : selection_(selection), used_(selection.capacity.size()) {}

  [[nodiscard]] const Selection::Pick& pick() const { return pick_; }
  [[nodiscard]] Metrics metrics() const { return steps_.empty() ? Metrics() : steps_.back().metrics; }
  [[nodiscard]] double last_end() const { return steps_.back().end; }
  [[nodiscard]] bool is_over(std::uint32_t row) const { return !at_most(used_[row], selection_.capacity[row]); }

  /// Returns whether the next vertex fits with this option. Either way it must be popped.
  bool push(std::uint32_t option) {
    const std::size_t vertex = pick_.size();
    Step step{metrics(), 0, first_edge()};
    bool fits = true;
    const auto add = [&](const Selection::Cost& cost) {
      step.metrics.price += cost.metrics.price;
      step.metrics.energy += cost.metrics.energy;
      step.metrics.overload = std::max(step.metrics.overload, cost.metrics.overload);
      for (const Selection::Use& use : cost.uses) {
        undo_.emplace_back(use.row, used_[use.row]);
        used_[use.row] += use.amount;
        fits &= !is_over(use.row);
      }
    };
    step.first_undo = undo_.size();
    for (; step.next_edge < selection_.edges.size() && selection_.edges[step.next_edge].to == vertex;
         ++step.next_edge) {
      const Selection::Edge& edge = selection_.edges[step.next_edge];
      const std::optional<Selection::Cost>& crossing = selection_.crossing(edge, pick_[edge.from], option);
      fits &= crossing.has_value();
      if (!crossing) continue;
      add(*crossing);
      if (edge.takes_time) step.end = std::max(step.end, steps_[edge.from].end + crossing->metrics.response_time);
    }
    const Selection::Cost& own = selection_.vertices[vertex].options[option].cost;
    add(own);
    step.end += own.metrics.response_time;
    step.metrics.response_time = std::max(step.metrics.response_time, step.end);
    steps_.push_back(step);
    pick_.push_back(option);
    return fits;
  }

  void pop() {
    for (; undo_.size() > steps_.back().first_undo; undo_.pop_back()) used_[undo_.back().first] = undo_.back().second;
    steps_.pop_back();
    pick_.pop_back();
  }

private:
  struct Step {
    Metrics metrics;  // of all vertices so far
    double end;
    std::size_t next_edge;
    std::size_t first_undo = 0;
  };

  [[nodiscard]] std::size_t first_edge() const { return steps_.empty() ? 0 : steps_.back().next_edge; }

  const Selection& selection_;
  Selection::Pick pick_;
  std::vector<Step> steps_;
  std::vector<double> used_;
  std::vector<std::pair<std::uint32_t, double>> undo_;
};

}  // namespace

std::optional<Metrics> Selection::cost_of(const Pick& pick, std::vector<std::uint32_t>* overfull) const {
  Beginning beginning(*this);
  bool fits = true;
  for (const std::uint32_t option : pick) fits &= beginning.push(option);
  for (std::uint32_t row = 0; overfull != nullptr && row < capacity.size(); ++row) {
    if (beginning.is_over(row)) overfull->push_back(row);
  }
  return fits ? std::optional(beginning.metrics()) : std::nullopt;
}

double Selection::count_picks() const {
  double count = 1;
  for (const Vertex& vertex : vertices) count = std::min(1e100, count * static_cast<double>(vertex.open.size()));
  return count;
}

std::vector<std::vector<Metrics>> Selection::bounds() const {
  const ByOption before = least_times(*this, true);
  const ByOption after = least_times(*this, false);
  const ByOption prices = least_sums(*this, &Metrics::price);
  const ByOption energies = least_sums(*this, &Metrics::energy);
  std::vector<std::vector<Metrics>> bounds;
  double least_time = 0;
  for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
    std::vector<Metrics>& own = bounds.emplace_back(vertices[vertex].options.size());
    const auto through = [&](std::uint32_t option) {
      const Metrics& metrics = vertices[vertex].options[option].cost.metrics;
      const double time = before[vertex][option] + metrics.response_time + after[vertex][option];
      own[option] = {time, prices[vertex][option], energies[vertex][option], metrics.overload};
      return time;
    };
    least_time = std::max(least_time, least_over(vertices[vertex], through));
  }
  for (std::vector<Metrics>& of_vertex : bounds) {
    for (Metrics& bound : of_vertex) bound.response_time = std::max(bound.response_time, least_time);
  }
  return bounds;
}

void Selection::narrow(const IsWanted& is_wanted) {
  constexpr int most_passes = 4;
  std::size_t closed = 1;
  for (int pass = 0; pass < most_passes && closed > 0 && count_picks() > 0; ++pass) {
    const std::vector<std::vector<Metrics>> least = bounds();
    closed = 0;
    for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
      closed += std::erase_if(vertices[vertex].open, [&](std::uint32_t option) {
        const Metrics& bound = least[vertex][option];
        return bound.response_time + bound.price == infinity || !is_wanted(bound);
      });
    }
  }
}

std::optional<Selection::Pick> Selection::guess(const Objective& objective) const {
  const ByOption after = least_times(*this, false);
  Beginning beginning(*this);
  for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
    std::optional<std::pair<Metrics, std::uint32_t>> best;
    for (const std::uint32_t option : vertices[vertex].open) {
      const bool fits = beginning.push(option);
      Metrics outlook = beginning.metrics();
      outlook.response_time = std::max(outlook.response_time, beginning.last_end() + after[vertex][option]);
      beginning.pop();
      if (fits && outlook.response_time != infinity && (!best || objective.prefers(outlook, best->first)))
        best = {outlook, option};
    }
    if (!best) return {};
    beginning.push(best->second);
  }
  return beginning.pick();
}

std::vector<std::pair<Metrics, Selection::Pick>> Selection::list(const Objective& objective,
                                                                 const IsWanted& is_wanted) const {
  std::vector<std::pair<Metrics, Pick>> found;
  Beginning beginning(*this);
  std::vector<std::size_t> tried{0};
  while (!tried.empty()) {
    const std::vector<std::uint32_t>& open = vertices[tried.size() - 1].open;
    if (tried.back() == open.size()) {
      tried.pop_back();
      if (!tried.empty()) beginning.pop();
      continue;
    }
    const bool goes_on = beginning.push(open[tried.back()]) && is_wanted(beginning.metrics());
    ++tried.back();
    if (goes_on && tried.size() < vertices.size()) {
      tried.push_back(0);
      continue;
    }
    if (goes_on) found.emplace_back(beginning.metrics(), beginning.pick());
    beginning.pop();
  }
  std::ranges::stable_sort(found, {}, [&](const auto& entry) { return objective.rank(entry.first); });
  return found;
}

}  // namespace kumosim
