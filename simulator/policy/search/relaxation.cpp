#include "policy/search/relaxation.hpp"

#include <algorithm>
#include <map>

namespace kumosim {
namespace {

class Relaxation {
public:
  Relaxation(const Choices& choices, const Menu& menu, bool may_overload)
      : choices_(choices), platform_(choices.planner().platform()), menu_(menu), may_overload_(may_overload) {}

  Selection build() {
    add_source();
    for (std::size_t unit = 0; unit < menu_.size(); ++unit) add_vertex(unit);
    add_source();
    const std::vector<Hop> hops = hops_of(choices_);
    for (std::size_t unit = 0; unit < menu_.size(); ++unit) {
      if (choices_.task_of(unit).first_instance != 0) continue;
      for (const Hop& hop : hops) add_edge(hop, unit);
    }
    for (std::size_t unit = 0; unit < menu_.size(); ++unit) tie_to_leader(unit);
    std::ranges::stable_sort(selection_.edges, {}, &Selection::Edge::to);
    add_device_rows();
    return std::move(selection_);
  }

private:
  /// An option of a unit.
  struct Member {
    std::size_t unit;
    std::size_t option;
  };
  using Pools = std::vector<PoolId>;

  void add_source() {
    selection_.vertices.push_back({{{}}, 1, {0}});
    places_.push_back({nullptr});
  }

  void add_vertex(std::size_t unit) {
    const bool shares_nodes = choices_.application().graph.shares_nodes(choices_.task_of(unit));
    const auto is_plain = [&](const TaskOption* option) {
      const auto is_wired = [&](PoolId pool) { return platform_.pools[pool].wired; };
      return !shares_nodes && platform_.sites[option->site.site].fabrics.count == 0 &&
             std::ranges::none_of(option->pools, is_wired);
    };
    Selection::Vertex& vertex = selection_.vertices.emplace_back();
    std::vector<const TaskOption*>& places = places_.emplace_back();
    for (const TaskOption* option : menu_[unit]) {
      const bool is_at_last_place = !places.empty() && places.back()->site.site == option->site.site &&
                                    is_plain(option) && is_plain(places.back());
      if (!is_at_last_place) places.push_back(option);
      if (may_overload_ || option->least.overload == 0)
        vertex.open.push_back(static_cast<std::uint32_t>(vertex.options.size()));
      vertex.options.push_back({{option->least, {}}, static_cast<std::uint32_t>(places.size() - 1)});
    }
    vertex.places = places.size();
  }

  std::uint32_t add_row(double capacity) {
    selection_.capacity.push_back(capacity);
    return static_cast<std::uint32_t>(selection_.capacity.size() - 1);
  }

  const std::optional<Selection::Cost>& crossing(const Hop& hop, const TaskOption* from, const TaskOption* to) {
    const auto [entry, is_new] = crossings_.try_emplace({hop.flow, from, to});
    std::optional<Selection::Cost>& cost = entry->second;
    if (!is_new) return cost;
    cost = least_crossing(choices_, hop, from, to);
    if (cost && cost->metrics.overload > 0 && !may_overload_) cost.reset();
    if (!cost) return cost;
    for (Selection::Use& use : cost->uses) {
      const auto free = static_cast<double>(choices_.ledger().free(platform_.resources.of(ChannelId(use.row))));
      if (!channel_rows_.contains(use.row)) channel_rows_[use.row] = add_row(free);
      use.row = channel_rows_[use.row];
    }
    return cost;
  }

  void add_edge(const Hop& hop, std::size_t first_unit) {
    const auto from = static_cast<std::uint32_t>(hop.from ? first_unit + *hop.from + 1 : 0);
    const auto to = static_cast<std::uint32_t>(hop.to ? first_unit + *hop.to + 1 : menu_.size() + 1);
    Selection::Edge edge{from, to, !choices_.application().graph.is_gang, {}};
    for (const TaskOption* sender : places_[from]) {
      for (const TaskOption* receiver : places_[to]) edge.crossings.push_back(crossing(hop, sender, receiver));
    }
    selection_.edges.push_back(std::move(edge));
  }

  void tie_to_leader(std::size_t unit) {
    const std::size_t other = choices_.leader_of(unit);
    if (other == unit) return;
    Selection::Edge edge{static_cast<std::uint32_t>(std::min(unit, other) + 1),
                         static_cast<std::uint32_t>(std::max(unit, other) + 1),
                         false,
                         {}};
    for (const TaskOption* one : places_[edge.from]) {
      for (const TaskOption* two : places_[edge.to])
        edge.crossings.push_back(choices_.share_a_group(*one, *two) ? std::optional(Selection::Cost()) : std::nullopt);
    }
    selection_.edges.push_back(std::move(edge));
  }

  [[nodiscard]] const TaskOption& option_of(const Member& member) const { return *menu_[member.unit][member.option]; }

  /// Of one part, on whichever of its pools.
  [[nodiscard]] Amount least_claim(const Member& member, std::size_t dimension) const {
    const TaskOption& option = option_of(member);
    Amount least = INT64_MAX;
    for (const PoolId pool : option.pools) {
      const Binding binding{platform_.devices_in(pool)[0], option.variant};
      least = std::min(least, demand_of(platform_, choices_.task_of(member.unit), binding).claim[dimension]);
    }
    return least;
  }

  /// Unless the devices hold all members at once. `room` is that of a device, and `size` that of one part.
  template <class Room, class Size>
  void add_row_over(const Pools& pools, const std::vector<Member>& members, Room room, Size size) {
    const auto amount_for = [&](const Member& member) {
      return static_cast<double>(choices_.task_of(member.unit).parts) * size(member);
    };
    double wanted = 0;
    for (const Member& member : members) wanted += amount_for(member);
    double capacity = 0;
    for (const PoolId pool : pools) {
      for (const DeviceId device : platform_.devices_in(pool)) {
        if (capacity >= wanted) return;
        if (choices_.planner().health().up(device)) capacity += std::max(0.0, room(device));
      }
    }
    if (capacity >= wanted) return;
    const std::uint32_t row = add_row(capacity);
    for (const Member& member : members) {
      Selection::Cost& cost = selection_.vertices[member.unit + 1].options[member.option].cost;
      if (size(member) > 0) cost.uses.push_back({row, amount_for(member)});
    }
  }

  /// The amounts must fit in all, and so must the number of parts from each size up.
  void add_rows_over(const Pools& pools, const std::vector<Member>& members) {
    const Ledger& ledger = choices_.ledger();
    std::size_t devices = 0;
    for (const PoolId pool : pools) devices += platform_.pools[pool].count;
    for (std::size_t d = 0; d < dimension_count; ++d) {
      std::set<Amount> sizes;
      for (const Member& member : members) sizes.insert(least_claim(member, d));
      sizes.erase(0);
      if (sizes.empty()) continue;
      const Amount smallest = *sizes.begin();
      add_row_over(
          pools, members,
          [&](DeviceId device) {
            return ledger.free(device)[d] < smallest ? 0 : static_cast<double>(ledger.free(device)[d]);
          },
          [&](const Member& member) { return static_cast<double>(least_claim(member, d)); });
      if (devices == 1) continue;
      for (const Amount size : sizes) {
        add_row_over(
            pools, members, [&](DeviceId device) { return static_cast<double>(Amount{ledger.free(device)[d] / size}); },
            [&](const Member& member) { return least_claim(member, d) >= size ? 1.0 : 0.0; });
      }
    }
    if (may_overload_) return;
    const auto idle = [&](DeviceId device) {
      return 1 + load_rounding - gauge_share(ledger.reading(ResourceIds::gauges_of(device).load));
    };
    add_row_over(pools, members, idle, [&](const Member& member) { return option_of(member).load; });
  }

  void add_device_rows() {
    std::map<SiteId, std::map<Pools, std::vector<Member>>> by_site;
    for (std::size_t unit = 0; unit < menu_.size(); ++unit) {
      for (std::size_t option = 0; option < menu_[unit].size(); ++option) {
        Pools pools(menu_[unit][option]->pools.begin(), menu_[unit][option]->pools.end());
        std::ranges::sort(pools);
        by_site[menu_[unit][option]->site.site][pools].push_back({unit, option});
      }
    }
    for (const auto& [site, by_pools] : by_site) {
      for (const auto& [pools, own] : by_pools) {
        std::vector<Member> members;
        for (const auto& [fewer, theirs] : by_pools) {
          if (std::ranges::includes(pools, fewer)) members.insert(members.end(), theirs.begin(), theirs.end());
        }
        add_rows_over(pools, members);
      }
    }
  }

  const Choices& choices_;
  const Platform& platform_;
  const Menu& menu_;
  bool may_overload_;
  Selection selection_;
  std::vector<std::vector<const TaskOption*>> places_;  // by vertex, an option that stands for each
  std::map<std::tuple<std::uint32_t, const TaskOption*, const TaskOption*>, std::optional<Selection::Cost>> crossings_;
  std::map<std::uint32_t, std::uint32_t> channel_rows_;
};

}  // namespace

std::vector<Hop> hops_of(const Choices& choices) {
  const TaskGraph& graph = choices.application().graph;
  std::vector<std::size_t> units(graph.tasks.size());
  for (std::size_t unit = choices.units().size(); unit > 0; --unit) units[choices.units()[unit - 1].task] = unit - 1;
  const auto unit_of = [&](InstanceId end) {
    return end.valid() ? std::optional(units[graph.instances[end].task]) : std::nullopt;
  };
  std::vector<Hop> hops(graph.flows.size());
  for (std::size_t connection = 0; connection < graph.first_of_collectives; ++connection) {
    const Connection& joined = graph.connections[connection];
    hops[joined.flow] = {joined.flow, connection, hops[joined.flow].count + 1, unit_of(joined.from),
                         unit_of(joined.to)};
  }
  std::erase_if(hops, [](const Hop& hop) { return hop.count == 0; });
  return hops;
}

Selection relax(const Choices& choices, const Menu& menu, bool may_overload) {
  return Relaxation(choices, menu, may_overload).build();
}

Pick pick_from(const Menu& menu, const Selection::Pick& chosen) {
  Pick pick;
  for (std::size_t unit = 0; unit < menu.size(); ++unit) pick.push_back(menu[unit][chosen[unit + 1]]);
  return pick;
}

}  // namespace kumosim
