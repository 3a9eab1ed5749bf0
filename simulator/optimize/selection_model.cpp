#include <algorithm>

#include "optimize/mip.hpp"
#include "optimize/selection.hpp"

namespace kumosim {
namespace {

/// A binary for each option, a share for each pair of places that an edge may join, and a time for each vertex's end.
class SelectionModel {
public:
  SelectionModel(const Selection& selection, const Metrics& weights)
      : selection_(selection), weights_(weights), rows_(selection.capacity.size()) {
    find_scales();
    for (const Selection::Vertex& vertex : selection.vertices) add_options(vertex);
    finish_ = mip_.add_real(weights.response_time * time_scale_ / cost_scale_, infinity);
    for (std::size_t vertex = 0; vertex < selection.vertices.size(); ++vertex) mip_.add_real(0, infinity);
    std::vector<bool> has_input(selection.vertices.size());
    std::vector<bool> has_output(selection.vertices.size());
    for (const Selection::Edge& edge : selection.edges) {
      Mip::Terms waits = add_crossings(edge);
      if (!edge.takes_time) continue;
      waits.push_back({end_of(edge.from), 1});
      add_end(edge.to, std::move(waits));
      has_input[edge.to] = true;
      has_output[edge.from] = true;
    }
    for (std::size_t vertex = 0; vertex < selection.vertices.size(); ++vertex) {
      if (!has_input[vertex]) add_end(vertex, {});
      if (!has_output[vertex]) mip_.add_row({{end_of(vertex), 1}, {finish_, -1}}, -infinity, 0);
    }
    for (Mip::Terms& terms : rows_) {
      if (!terms.empty()) mip_.add_row(std::move(terms), -infinity, 1);
    }
  }

  void add_limit(const Selection::Limit& limit) {
    const double scale = limit.most > 0 ? limit.most : 1;
    Mip::Terms terms;
    if (limit.weights.response_time > 0) terms.push_back({finish_, limit.weights.response_time * time_scale_ / scale});
    for (const auto& [column, metrics] : costs_) {
      const double factor = without_time(limit.weights, *metrics) / scale;
      if (factor > 0) terms.push_back({column, factor});
    }
    mip_.add_row(std::move(terms), -infinity, limit.most / scale);
  }

  void exclude(const Selection::Pick& pick) {
    Mip::Terms terms;
    for (std::size_t vertex = 0; vertex < pick.size(); ++vertex) {
      const std::vector<std::uint32_t>& open = selection_.vertices[vertex].open;
      const auto found = std::ranges::find(open, pick[vertex]);
      if (found == open.end()) return;
      terms.push_back({first_columns_[vertex] + static_cast<std::size_t>(found - open.begin()), 1});
    }
    mip_.add_row(std::move(terms), -infinity, static_cast<double>(pick.size()) - 1);
  }

  Selection::Found solve(double& work) const {
    const Mip::Result result = mip_.solve(work, {}, Mip::Cuts::none);
    if (result.values.empty()) return {{}, result.status == Mip::Status::infeasible};
    Selection::Pick pick;
    for (std::size_t vertex = 0; vertex < selection_.vertices.size(); ++vertex) {
      const std::vector<std::uint32_t>& open = selection_.vertices[vertex].open;
      const auto first = result.values.begin() + static_cast<std::ptrdiff_t>(first_columns_[vertex]);
      pick.push_back(open[static_cast<std::size_t>(std::max_element(first, first + std::ssize(open)) - first)]);
    }
    return {pick, result.status == Mip::Status::optimal};
  }

private:
  static double without_time(const Metrics& weights, const Metrics& metrics) {
    return weights.price * metrics.price + weights.energy * metrics.energy;
  }
  [[nodiscard]] std::size_t end_of(std::size_t vertex) const { return finish_ + 1 + vertex; }

  /// GLPK's tolerances suit numbers near 1, and costs well above that.
  void find_scales() {
    constexpr double usual_cost = 1000;
    double time = 0;
    double other = 0;
    const auto note = [&](const Metrics& metrics) {
      time = std::max(time, metrics.response_time);
      other = std::max(other, without_time(weights_, metrics));
    };
    for (const Selection::Vertex& vertex : selection_.vertices) {
      for (const std::uint32_t option : vertex.open) note(vertex.options[option].cost.metrics);
    }
    for (const Selection::Edge& edge : selection_.edges) {
      for (const std::optional<Selection::Cost>& crossing : edge.crossings)
        note(crossing ? crossing->metrics : Metrics());
    }
    time_scale_ = time > 0 ? time : 1;
    const double cost = other + weights_.response_time * time;
    cost_scale_ = cost > 0 ? cost / usual_cost : 1;
  }

  void charge(std::size_t column, const Selection::Cost& cost) {
    mip_.add_cost(column, without_time(weights_, cost.metrics) / cost_scale_);
    costs_.emplace_back(column, &cost.metrics);
    for (const Selection::Use& use : cost.uses) {
      const double capacity = selection_.capacity[use.row];
      rows_[use.row].push_back({column, capacity > 0 ? use.amount / capacity : 2});
    }
  }

  void add_options(const Selection::Vertex& vertex) {
    first_columns_.push_back(mip_.columns());
    Mip::Terms one;
    for (const std::uint32_t option : vertex.open) {
      one.push_back({mip_.add_integer(0, 1), 1});
      charge(one.back().column, vertex.options[option].cost);
    }
    mip_.add_choice(std::move(one), 1);
  }

  /// The vertex ends after what it waits for, and its own time.
  void add_end(std::size_t vertex, Mip::Terms waits) {
    std::size_t column = first_columns_[vertex];
    for (const std::uint32_t option : selection_.vertices[vertex].open) {
      const double time = selection_.vertices[vertex].options[option].cost.metrics.response_time;
      if (time > 0) waits.push_back({column, time / time_scale_});
      ++column;
    }
    waits.push_back({end_of(vertex), -1});
    mip_.add_row(std::move(waits), -infinity, 0);
  }

  /// By place, minus the options that are there.
  [[nodiscard]] std::vector<Mip::Terms> presence_of(std::size_t vertex) const {
    std::vector<Mip::Terms> places(selection_.vertices[vertex].places);
    std::size_t column = first_columns_[vertex];
    for (const std::uint32_t option : selection_.vertices[vertex].open) {
      places[selection_.vertices[vertex].options[option].place].push_back({column, -1});
      ++column;
    }
    return places;
  }

  /// Returns the time that the edge takes.
  Mip::Terms add_crossings(const Selection::Edge& edge) {
    std::vector<Mip::Terms> from = presence_of(edge.from);
    std::vector<Mip::Terms> to = presence_of(edge.to);
    Mip::Terms time;
    for (std::size_t pair = 0; pair < edge.crossings.size(); ++pair) {
      Mip::Terms& sender = from[pair / to.size()];
      Mip::Terms& receiver = to[pair % to.size()];
      const std::optional<Selection::Cost>& crossing = edge.crossings[pair];
      if (sender.empty() || receiver.empty() || !crossing) continue;
      const std::size_t column = mip_.add_real(0, 1);
      charge(column, *crossing);
      sender.push_back({column, 1});
      receiver.push_back({column, 1});
      if (crossing->metrics.response_time > 0) time.push_back({column, crossing->metrics.response_time / time_scale_});
    }
    for (std::vector<Mip::Terms>* end : {&from, &to}) {
      for (Mip::Terms& terms : *end) {
        if (!terms.empty()) mip_.add_row(std::move(terms), 0, 0);
      }
    }
    return time;
  }

  const Selection& selection_;
  Metrics weights_;
  Mip mip_;
  std::vector<std::size_t> first_columns_;
  std::vector<std::pair<std::size_t, const Metrics*>> costs_;
  std::vector<Mip::Terms> rows_;
  std::size_t finish_ = 0;
  double time_scale_ = 1;
  double cost_scale_ = 1;
};

}  // namespace

Selection::Found Selection::solve(const Metrics& weights, const std::vector<Limit>& limits,
                                  const std::vector<Pick>& excluded, double& work) const {
  if (count_picks() == 0) return {{}, true};
  SelectionModel model(*this, weights);
  for (const Limit& limit : limits) {
    if (limit.most != infinity) model.add_limit(limit);
  }
  for (const Pick& pick : excluded) model.exclude(pick);
  return model.solve(work);
}

}  // namespace kumosim
