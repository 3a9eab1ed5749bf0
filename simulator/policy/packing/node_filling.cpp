#include "policy/packing/node_filling.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>

namespace kumosim {
namespace {

class NodeFiller {
public:
  NodeFiller(Mapping& mapping, NodeRanking& ranking)
      : mapping_(mapping), platform_(mapping.platform()), ranking_(ranking) {
    const Mapping::Context& context = mapping.context();
    for (std::size_t instance = 0; instance < mapping.size(); ++instance)
      open_ += mapping.device(instance).valid() ? 0 : 1;
    nodes_are_alike_ = open_ == mapping.size() && context.vacancy == nullptr && !mapping.request().pin.node.valid() &&
                       context.avoided.links.empty() && context.avoided.devices.empty();
  }

  bool run() {
    for (std::size_t instance = 0; instance < mapping_.size(); ++instance) {
      if (mapping_.device(instance).valid()) continue;
      group_ = mapping_.group_of(instance);
      is_last_ = open_ == group_.open.size();
      const NodeId node = group_.node.valid() ? group_.node : choose();
      const bool fits = node.valid() && ranking_.place(mapping_, span_of(group_.open), node) != infinity;
      if (!fits && !mapping_.may_stay_open(instance)) return false;
      open_ -= group_.open.size();
      if (!fits || is_last_) continue;
      used_.push_back(node);
      last_use_[node] = used_.size();
    }
    return true;
  }

private:
  using Turns = NodeIndex::Turns;

  struct Candidate {
    double score = infinity;
    std::uint64_t turn = 0;
    std::size_t uses = 0;          ///< that had been made when it was scored
    const Turns* likes = nullptr;  ///< for which it stands, from its turn on

    bool operator<(const Candidate& other) const { return std::pair(score, turn) > std::pair(other.score, other.turn); }
  };

  /// The nodes for one kind of group, as a heap with the best on top.
  struct Shortlist {
    std::vector<Candidate> heap;
    std::size_t uses = 0;  ///< that it knows of
  };

  /// The same for groups that fit and score alike.
  [[nodiscard]] std::uint64_t kind_of_group() const {
    std::uint64_t kind = 0;
    for (const std::size_t instance : group_.open) {
      const Mapping::Eligible& eligible = mapping_.eligibility(instance);
      kind = hash_of(kind, std::bit_cast<std::uintptr_t>(&mapping_.variant(instance)));
      if (!eligible.devices.empty()) kind = hash_of(kind + eligible.devices.size(), eligible.devices[0]);
      for (const PoolId pool : eligible.pools) kind = kind * 0x9e3779b97f4a7c15 + pool;
    }
    return kind;
  }

  [[nodiscard]] std::size_t last_use(NodeId node) const {
    const auto use = last_use_.find(node);
    return use == last_use_.end() ? 0 : use->second;
  }

  double score_of(NodeId node) {
    const double score = ranking_.place(mapping_, span_of(group_.open), node);
    for (const std::size_t instance : group_.open) mapping_.unassign(instance);
    return score;
  }

  double score_of(NodeId node, std::uint64_t state, std::size_t number) {
    if (ranking_.memory.empty()) return score_of(node);
    const std::uint64_t key = kind_ ^ state;
    NodeRanking::Remembered& place = ranking_.memory[(kind_ + number) & (ranking_.memory.size() - 1)];
    if (place.key != key) place = {key, score_of(node)};
    return place.score;
  }

  /// They are read in no order, and would otherwise come from memory one by one.
  void prefetch_scores(std::size_t classes) const {
    constexpr std::size_t scores_a_line = 4;
    for (std::size_t number = 0; number < classes && !ranking_.memory.empty(); number += scores_a_line)
      __builtin_prefetch(&ranking_.memory[(kind_ + number) & (ranking_.memory.size() - 1)]);
  }

  /// For the last group only the best is kept.
  void add(const Candidate& candidate, Shortlist& list) const {
    if (candidate.score == infinity) return;
    const bool has_rival = is_last_ && list.heap.size() == 1 && list.heap[0].uses == used_.size();
    if (has_rival && candidate < list.heap[0]) return;
    if (has_rival) list.heap.clear();
    list.heap.push_back(candidate);
    std::ranges::push_heap(list.heap, std::less());
  }

  void add_alone(NodeId node, Shortlist& list) {
    add({score_of(node), ranking_.order.turn_of(node), used_.size()}, list);
  }

  /// The first turn from this one on of a node that is as the index has it. Those before it that are partly down are
  /// added alone.
  std::optional<std::uint64_t> first_like(const Turns& turns, std::uint64_t from, Shortlist& list) {
    for (auto next = turns.lower_bound(from); next != turns.end(); ++next) {
      const NodeId node = NodeOrder::node_of(*next);
      if (last_use(node) > 0) continue;
      if (mapping_.health().is_whole(node)) return *next;
      add_alone(node, list);
    }
    return {};
  }

  [[nodiscard]] bool cannot_win(double least, std::uint64_t turn, const Shortlist& list) const {
    return is_last_ && !list.heap.empty() && Candidate{least, turn} < list.heap[0];
  }

  /// The least and the most room that the group takes of a node.
  [[nodiscard]] std::pair<double, double> room_taken(const RoomScale& scale) const {
    std::pair<double, double> all;
    const Variant* last = nullptr;
    double least = 0;
    double most = 0;
    for (const std::size_t instance : group_.open) {
      const Variant& variant = mapping_.variant(instance);
      if (&variant != last) std::tie(least, most) = std::pair(infinity, 0.0);
      for (std::size_t type = 0; type < variant.demands.size() && &variant != last; ++type) {
        if (!variant.demands[type].runs) continue;
        least = std::min(least, scale.of(type, variant.demands[type].claim));
        most = std::max(most, scale.of(type, variant.demands[type].claim));
      }
      last = &variant;
      all = {all.first + least, all.second + most};
    }
    return all;
  }

  void list_classes(const NodeIndex& index, Shortlist& list) {
    constexpr double rounding = 1e-12;
    const auto [least, most] = room_taken(index.scale());
    const NodeIndex::Classes& classes = index.classes();
    prefetch_scores(classes.size());
    const bool is_plain = used_.empty() && mapping_.health().all_up();
    const bool is_bounded = ranking_.least_score(infinity) != -infinity;
    for (auto next = classes.lower_bound({least - rounding}); next != classes.end(); ++next) {
      const auto& [key, likes] = *next;
      if (is_bounded) {
        const double least_score = ranking_.least_score(key.room - most - rounding);
        if (cannot_win(least_score, 0, list)) return;
        if (cannot_win(least_score, likes.first, list)) continue;
      }
      const std::optional<std::uint64_t> turn = is_plain ? likes.first : first_like(likes.turns, 0, list);
      if (turn)
        add({score_of(NodeOrder::node_of(*turn), key.state, likes.number), *turn, used_.size(), &likes.turns}, list);
    }
  }

  void list_nodes(Shortlist& list) {
    const double least_score = ranking_.least_score(-infinity);
    NodeId tried;
    for (const DeviceId device : mapping_.eligible(group_.leader)) {
      const NodeId node = platform_.devices[device].node;
      if (node == tried || !mapping_.fits(group_.leader, device)) continue;
      tried = node;
      const bool is_in_turn = ranking_.order == NodeOrder() && mapping_.eligibility(group_.leader).is_unordered;
      if (is_in_turn && cannot_win(least_score, node, list)) return;
      add_alone(node, list);
    }
  }

  [[nodiscard]] bool is_eligible(NodeId node) const {
    const Mapping::Eligible& eligible = mapping_.eligibility(group_.leader);
    const auto is_on_it = [&](DeviceId device) { return platform_.devices[device].node == node; };
    if (eligible.devices.empty() || platform_.devices[eligible.devices[0]].site != platform_.nodes[node].site)
      return false;
    return eligible.is_unordered || eligible.is_on_any_node || std::ranges::any_of(eligible.devices, is_on_it);
  }

  void open(Shortlist& list) {
    const Mapping::Eligible& eligible = mapping_.eligibility(group_.leader);
    const NodeIndex* index = nullptr;
    if (nodes_are_alike_ && eligible.is_unordered && !eligible.devices.empty())
      index = mapping_.context().ledger.index(platform_, platform_.devices[eligible.devices[0]].site, ranking_.order);
    if (index != nullptr) return list_classes(*index, list);
    list_nodes(list);
    list.uses = used_.size();
  }

  NodeId choose() {
    kind_ = kind_of_group();
    Shortlist only;
    const bool is_new = !shortlists_.contains(kind_);
    Shortlist& list = is_last_ && is_new ? only : shortlists_[kind_];
    if (is_new) open(list);
    for (; list.uses < used_.size(); ++list.uses) {
      const NodeId node = used_[list.uses];
      if (last_use(node) == list.uses + 1 && is_eligible(node)) add_alone(node, list);
    }
    while (!list.heap.empty()) {
      const Candidate best = list.heap[0];
      const NodeId node = NodeOrder::node_of(best.turn);
      if (last_use(node) <= best.uses) return node;
      std::ranges::pop_heap(list.heap, std::less());
      list.heap.pop_back();
      if (best.likes == nullptr) continue;
      if (const auto turn = first_like(*best.likes, best.turn, list))
        add({best.score, *turn, used_.size(), best.likes}, list);
    }
    return {};
  }

  Mapping& mapping_;
  const Platform& platform_;
  NodeRanking& ranking_;
  bool nodes_are_alike_;  // if the ledger has the same of them
  std::size_t open_ = 0;
  Mapping::Group group_;
  std::uint64_t kind_ = 0;
  bool is_last_ = false;
  std::vector<NodeId> used_;                               // by each group so far
  std::unordered_map<std::size_t, std::size_t> last_use_;  // by node, counted from 1
  std::map<std::uint64_t, Shortlist> shortlists_;
};

}  // namespace

void NodeRanking::remember_scores(const Platform& platform) {
  constexpr std::size_t scores_a_node = 256;
  constexpr std::size_t most_scores = 1U << 20U;
  // On shared devices a score depends on the request's own load too.
  const auto is_shared = [](const DeviceType* type) { return type->sharing != Sharing::reserved; };
  if (std::ranges::any_of(platform.device_types, is_shared)) return;
  memory.resize(std::min(most_scores, std::bit_ceil(platform.nodes.size() * scores_a_node)));
}

bool fill_best_nodes(Mapping& mapping, NodeRanking& ranking) { return NodeFiller(mapping, ranking).run(); }

}  // namespace kumosim
