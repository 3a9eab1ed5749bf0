#include <algorithm>

#include "optimize/selection.hpp"

namespace kumosim {
namespace {

/// Goes along a chain. Of the beginnings that end at one place, it keeps those that no other beats in time, price,
/// energy and the use of every watched row.
class ChainSearch {
public:
  ChainSearch(const Selection& chain, const Objective& objective, const Selection::IsWanted& is_wanted,
              const std::vector<std::uint32_t>& watched)
      : chain_(chain), objective_(objective), is_wanted_(is_wanted), watched_(watched), into_(chain.vertices.size()) {
    for (const Selection::Edge& edge : chain.edges) into_[edge.to] = &edge;
    find_least_rests();
  }

  Selection::Found run() {
    layers_.push_back({Label()});
    for (std::size_t vertex = 0; vertex < chain_.vertices.size(); ++vertex) {
      std::vector<Label> labels = extend(vertex);
      if (!keep_unbeaten(vertex, labels)) return {};
      layers_.push_back(std::move(labels));
    }
    if (layers_.back().empty()) return {{}, true};
    const Label* label = &layers_.back().front();
    for (const Label& other : layers_.back())
      label = objective_.prefers(other.metrics, label->metrics) ? &other : label;
    Selection::Pick pick(chain_.vertices.size());
    for (std::size_t vertex = pick.size(); vertex > 0; --vertex) {
      pick[vertex - 1] = label->option;
      label = &layers_[vertex - 1][label->previous];
    }
    return {pick, true};
  }

  static constexpr std::size_t most_watched = 6;

private:
  struct Label {
    Metrics metrics;
    std::array<double, most_watched> used{};
    std::uint32_t option = 0;
    std::uint32_t previous = 0;
  };

  static void add(Metrics& sum, const Metrics& more) {
    sum.response_time += more.response_time;
    sum.price += more.price;
    sum.energy += more.energy;
  }

  /// Null if the two cannot be joined.
  [[nodiscard]] const Selection::Cost* crossing_to(std::size_t vertex, std::uint32_t from, std::uint32_t to) const {
    static const Selection::Cost nothing;
    if (into_[vertex] == nullptr) return &nothing;
    const std::optional<Selection::Cost>& crossing = chain_.crossing(*into_[vertex], from, to);
    return crossing ? &*crossing : nullptr;
  }

  void find_least_rests() {
    constexpr double no_way = 1e300;
    rests_.resize(chain_.vertices.size());
    rests_.back().resize(chain_.vertices.back().options.size());
    for (std::size_t next = chain_.vertices.size() - 1; next > 0; --next) {
      rests_[next - 1].assign(chain_.vertices[next - 1].options.size(), {no_way, no_way, no_way});
      for (const std::uint32_t own : chain_.vertices[next - 1].open) {
        for (const std::uint32_t option : chain_.vertices[next].open) {
          const Selection::Cost* crossing = crossing_to(next, own, option);
          if (crossing == nullptr) continue;
          Metrics rest = rests_[next][option];
          add(rest, crossing->metrics);
          add(rest, chain_.vertices[next].options[option].cost.metrics);
          for (const auto metric : {&Metrics::response_time, &Metrics::price, &Metrics::energy})
            rests_[next - 1][own].*metric = std::min(rests_[next - 1][own].*metric, rest.*metric);
        }
      }
    }
  }

  /// Returns whether it still fits.
  bool take(Label& label, const Selection::Cost& cost) const {
    add(label.metrics, cost.metrics);
    for (std::size_t i = 0; i < watched_.size(); ++i) {
      for (const Selection::Use& use : cost.uses) label.used[i] += use.row == watched_[i] ? use.amount : 0;
      if (!at_most(label.used[i], chain_.capacity[watched_[i]])) return false;
    }
    return true;
  }

  [[nodiscard]] std::vector<Label> extend(std::size_t vertex) const {
    std::vector<Label> labels;
    for (std::uint32_t previous = 0; previous < layers_.back().size(); ++previous) {
      for (const std::uint32_t option : chain_.vertices[vertex].open) {
        Label label = layers_.back()[previous];
        const Selection::Cost* crossing = crossing_to(vertex, label.option, option);
        if (crossing == nullptr || !take(label, *crossing) ||
            !take(label, chain_.vertices[vertex].options[option].cost))
          continue;
        label.option = option;
        label.previous = previous;
        Metrics least = label.metrics;
        add(least, rests_[vertex][option]);
        if (is_wanted_(least)) labels.push_back(label);
      }
    }
    return labels;
  }

  /// Returns false if that has become too much work.
  bool keep_unbeaten(std::size_t vertex, std::vector<Label>& labels) {
    constexpr std::size_t most_steps = 3'000'000;
    constexpr std::size_t steps_a_label = 20;
    const auto place_of = [&](const Label& label) { return chain_.vertices[vertex].options[label.option].place; };
    std::ranges::stable_sort(labels, {}, [&](const Label& label) {
      return std::tuple(place_of(label), label.metrics.response_time, label.metrics.price);
    });
    steps_ += steps_a_label * labels.size();
    std::vector<Label> kept;
    std::ptrdiff_t rivals = 0;
    double least_price = infinity;
    for (const Label& label : labels) {
      if (steps_ > most_steps) return false;
      if (!kept.empty() && place_of(kept.back()) != place_of(label)) {
        rivals = 0;
        least_price = infinity;
      }
      const auto beats = [&](const Label& other) {
        ++steps_;
        return other.metrics.price <= label.metrics.price &&
               (objective_.weights.energy == 0 || other.metrics.energy <= label.metrics.energy) &&
               std::ranges::equal(other.used, label.used, std::less_equal());
      };
      if (label.metrics.price >= least_price && std::any_of(kept.rbegin(), kept.rbegin() + rivals, beats)) continue;
      least_price = std::min(least_price, label.metrics.price);
      kept.push_back(label);
      ++rivals;
    }
    labels = std::move(kept);
    return true;
  }

  const Selection& chain_;
  const Objective& objective_;
  const Selection::IsWanted& is_wanted_;
  const std::vector<std::uint32_t>& watched_;
  std::vector<const Selection::Edge*> into_;
  std::vector<std::vector<Metrics>> rests_;  // by vertex and option, the least that all later vertices add
  std::vector<std::vector<Label>> layers_;
  std::size_t steps_ = 0;
};

}  // namespace

bool Selection::is_chain() const {
  std::vector<std::size_t> inputs(vertices.size());
  for (const Edge& edge : edges) {
    if (!edge.takes_time || edge.from + 1 != edge.to) return false;
    ++inputs[edge.to];
  }
  // A vertex at either end that takes no time need not be joined.
  const auto takes_time = [](const Option& option) { return option.cost.metrics.response_time > 0; };
  if (inputs[1] == 0 && std::ranges::none_of(vertices.front().options, takes_time)) inputs[1] = 1;
  if (inputs.back() == 0 && std::ranges::none_of(vertices.back().options, takes_time)) inputs.back() = 1;
  return std::all_of(inputs.begin() + 1, inputs.end(), [](std::size_t count) { return count == 1; });
}

/// Rows are watched only once a best pick has overfilled them.
Selection::Found Selection::best_of_chain(const Objective& objective, const IsWanted& is_wanted) const {
  std::vector<std::uint32_t> watched;
  while (watched.size() <= ChainSearch::most_watched) {
    const std::size_t before = watched.size();
    Found found = ChainSearch(*this, objective, is_wanted, watched).run();
    if (!found.pick || cost_of(*found.pick, &watched)) return found;
    if (watched.size() == before) break;
  }
  return {};
}

}  // namespace kumosim
