// The least that a flow can cost between two classes of devices.
#include <algorithm>

#include "model/step_times.hpp"
#include "policy/search/relaxation.hpp"

namespace kumosim {
namespace {

class Crossing {
public:
  Crossing(const Choices& choices, const Hop& hop, const TaskOption* from, const TaskOption* to)
      : choices_(choices),
        planner_(choices.planner()),
        platform_(planner_.platform()),
        graph_(choices.application().graph),
        hop_(hop),
        flow_(graph_.flows[hop.flow]),
        input_(choices.request().mean_input(choices.application())),
        from_(end_at(from, hop.from)),
        to_(end_at(to, hop.to)) {}

  std::optional<Selection::Cost> find() {
    if (from_.place.site == to_.place.site) {
      join_within_site();
    } else if (!join_sites()) {
      return {};
    }
    const double bytes = graph_.mean_bytes(hop_.connection, input_);
    double& time = cost_.metrics.response_time;
    if (circuits_ != nullptr) {
      time = circuit_transfer_time(*circuits_, flow_, 1, bytes);
    } else if (flow_.bandwidth > 0) {
      time = lone_transfer_time(platform_, flow_, route_, bytes);
      for (const ChannelId channel : route_) {
        const LinkType& link = platform_.type_of(channel);
        cost_.metrics.price += static_cast<double>(hop_.count) * link.price * flow_.bandwidth / link.rate();
      }
    } else {
      time = shared_time(bytes);
    }
    const Connection& joined = graph_.connections[hop_.connection];
    time *= joined.leaves_repeat ? 1 : static_cast<double>(graph_.task_of(joined.from).rounds);
    return cost_;
  }

private:
  /// The source, or a device that stands for its class. For a mix of classes only the site is known.
  struct End {
    Place place;
    const TaskOption* option = nullptr;
    const Task* task = nullptr;
  };

  [[nodiscard]] End end_at(const TaskOption* option, std::optional<std::size_t> unit) const {
    if (option == nullptr || !unit) return {choices_.request().source};
    const Place place = option->is_mix ? Place{option->site.site, {}, {}}
                                       : platform_.place_of(platform_.devices_in(option->pools[0])[0]);
    return {place, option, &choices_.task_of(*unit)};
  }

  /// The first `count` of the links from an end to its site's switch: bus, software, NIC and rack.
  void add_links(const End& end, std::size_t count, bool forward) {
    if (!end.place.node.valid()) return;
    const Node& node = platform_.nodes[end.place.node];
    const LinkId bus = end.place.device.valid() ? platform_.devices[end.place.device].bus : LinkId();
    const std::array links{bus, node.software, node.nic, node.rack};
    for (std::size_t i = 0; i < count; ++i) {
      if (links.at(i).valid()) route_.push_back(platform_.channel(links.at(i), forward));
    }
  }

  [[nodiscard]] double offered() const {
    const Request& request = choices_.request();
    const InvocationPlan& plan = planner_.workload().invocations_of(request);
    if (request.is_done || flow_.bandwidth > 0 || (plan.has_origins() && !(hop_.from && hop_.to))) return 0;
    return pace_of(plan, choices_.application().serving, 0) * graph_.bytes_an_invocation(hop_.connection, input_);
  }

  bool join_sites() {
    const Ends ends{flow_, {from_.place.site, {}, {}}, {to_.place.site, {}, {}}};
    if (!planner_.router().append_sites(ends.from.site, ends.to.site, route_)) return false;
    Wiring wiring(platform_, planner_.health(), planner_.router(), choices_.ledger(), choices_.request().id);
    wiring.add(ends, route_, offered());
    wiring.run();
    if (flow_.bandwidth > 0 && !reserve(ends)) return false;
    between_sites_ = route_.size();
    add_links(from_, 4, true);
    add_links(to_, 4, false);
    return true;
  }

  /// A channel counts against the request's other flows only where there is no way round it.
  bool reserve(const Ends& ends) {
    const Amount wanted = bandwidth_amount(flow_.bandwidth);
    for (const ChannelId channel : route_) {
      const Amount free = choices_.ledger().free(platform_.resources.of(channel));
      if (free < wanted) return false;
      if (static_cast<double>(free) / 8 >= choices_.application().reserved_bandwidth) continue;
      const auto is_other = [&](ChannelId other) { return other != channel; };
      const Router& router = planner_.router();
      if (router.may_go_round(channel) && !router.routes_like(ends, route_, is_other, 1).empty()) continue;
      cost_.uses.push_back(
          {static_cast<std::uint32_t>(channel), static_cast<double>(hop_.count) * static_cast<double>(wanted)});
    }
    return true;
  }

  [[nodiscard]] bool may_share_a_device() const {
    if (from_.option == nullptr || to_.option == nullptr) return false;
    return std::ranges::any_of(from_.option->pools, [&](PoolId pool) {
      if (std::ranges::count(to_.option->pools, pool) == 0) return false;
      const DeviceId device = platform_.devices_in(pool)[0];
      const Resources& one = demand_of(platform_, *from_.task, {device, from_.option->variant}).claim;
      const Resources& other = demand_of(platform_, *to_.task, {device, to_.option->variant}).claim;
      for (std::size_t d = 0; d < dimension_count; ++d) {
        if (one[d] + other[d] > platform_.type_of(device).capacity[d]) return false;
      }
      return true;
    });
  }

  [[nodiscard]] bool may_share_a_node() const {
    if (from_.option != nullptr && to_.option != nullptr) {
      return std::ranges::any_of(from_.option->pools, [&](PoolId one) {
        const auto is_beside = [&](PoolId other) {
          const bool has_two = one != other || platform_.type_of(platform_.devices_in(one)[0]).count > 1;
          return has_two && platform_.group_of(one) == platform_.group_of(other);
        };
        return std::ranges::any_of(to_.option->pools, is_beside);
      });
    }
    const NodeId source = choices_.request().source.node;
    const auto holds_source = [&](PoolId pool) {
      return source.valid() && platform_.group_of(pool) == platform_.nodes[source].type;
    };
    return std::ranges::any_of((from_.option != nullptr ? from_ : to_).option->pools, holds_source);
  }

  /// The fabric that all devices of an end are on, which is not valid for none. Nothing if they differ.
  [[nodiscard]] std::optional<FabricId> fabric_of(const End& end) const {
    if (end.option == nullptr || platform_.sites[end.place.site].fabrics.count == 0) return FabricId();
    const FabricId fabric = platform_.devices[end.place.device].fabric;
    for (const PoolId pool : end.option->pools) {
      const auto differs = [&](DeviceId device) { return platform_.devices[device].fabric != fabric; };
      if (std::ranges::any_of(platform_.devices_in(pool), differs)) return {};
    }
    return fabric;
  }

  void join_within_site() {
    const auto is_mix = [](const End& end) { return end.option != nullptr && end.option->is_mix; };
    if (is_mix(from_) || is_mix(to_) || may_share_a_device()) return;
    const std::optional<FabricId> one = fabric_of(from_);
    const std::optional<FabricId> other = fabric_of(to_);
    if (!one || !other) return;
    if (one->valid() && one == other) {
      const Fabric& fabric = platform_.fabrics[*one];
      if (fabric.has_circuits()) circuits_ = &fabric;
      if (fabric.cables.count > 0) route_.push_back(platform_.channel(fabric, 0));
      return;
    }
    // A source node may enter a fabric by a board of its own.
    const bool has_source_node = !(hop_.from && hop_.to) && choices_.request().source.node.valid();
    if (has_source_node && (one->valid() || other->valid())) return;
    const bool has_nodes = from_.place.node.valid() && to_.place.node.valid();
    const std::size_t links = may_share_a_node() ? 1 : has_nodes ? 3 : 4;
    add_links(from_, links, true);
    add_links(to_, links, false);
  }

  /// Only the links between sites are known to be those that it will take, with their load.
  double shared_time(double bytes) {
    static const Claims nothing;
    const InvocationPlan& plan = planner_.workload().invocations_of(choices_.request());
    const Surroundings surroundings(platform_, choices_.ledger(), nothing, nothing, plan.is_steady());
    double alone = 0;
    double loaded = 0;
    for (std::uint32_t i = 0; i < route_.size() && bytes > 0; ++i) {
      const LinkType& link = platform_.type_of(route_[i]);
      if (link.rate() == infinity) continue;
      Sending sending{bytes / link.rate(), {}};
      if (i < between_sites_) sending = surroundings.sending(route_[i], bytes, offered());
      alone = std::max(alone, sending.seconds);
      loaded = std::max(loaded, sending.seconds * sending.queueing.stretch);
      cost_.metrics.overload = std::max(cost_.metrics.overload, static_cast<float>(sending.queueing.overload));
    }
    return shared_transfer_time(platform_, route_, bytes, alone) + loaded - alone;
  }

  const Choices& choices_;
  const Planner& planner_;
  const Platform& platform_;
  const TaskGraph& graph_;
  const Hop& hop_;
  const Flow& flow_;
  double input_;
  End from_;
  End to_;
  Route route_;  // in no order, but for the links between sites being first
  std::size_t between_sites_ = 0;
  const Fabric* circuits_ = nullptr;
  Selection::Cost cost_;
};

}  // namespace

std::optional<Selection::Cost> least_crossing(const Choices& choices, const Hop& hop, const TaskOption* from,
                                              const TaskOption* to) {
  return Crossing(choices, hop, from, to).find();
}

}  // namespace kumosim
