#include "policy/packing/fragmentation.hpp"
#include "policy/reconfiguration.hpp"

namespace kumosim {
namespace {

/// Lifts each target in turn and has it placed again. It moves if it is no worse off and fragmentation falls.
class Defragment final : public ReconfigurationPolicy {
public:
  [[nodiscard]] bool minds_bookings() const override { return true; }

  Proposal reconfigure(const Round& round, const ClusterView& cluster) override {
    constexpr double least_gain = 1e-6;
    const Platform& platform = cluster.platform();
    if (!fragmentation_)
      fragmentation_.emplace(platform, cluster.workload(), Fragmentation::Settings{.counts_cpu_pods = false});
    std::vector<Move> moves;
    double all_gain = 0;
    Ledger room = cluster.ledger;
    Ledger open = without(room, round.booked);
    for (const RequestId id : round.targets) {
      const Request& request = cluster.deployments[id].request;
      const Placement& from = cluster.deployments[id].placement;
      Claims unbooked;
      std::ranges::copy_if(from.claims, std::back_inserter(unbooked),
                           [&](const Claim& claim) { return !round.booked.contains(claim.resource); });
      room.release(from.claims);
      open.release(unbooked);
      const Placement to = cluster.with(open).best(request).placement.value_or(from);
      const double gain = rise(from, room, platform) - rise(to, room, platform) - round.settings.move_cost;
      const bool moves_it = gain > least_gain && !cluster.objective(request).is_worse(to.metrics, from.metrics);
      room.reserve(moves_it ? to.claims : from.claims);
      open.reserve(moves_it ? to.claims : unbooked);
      if (!moves_it) continue;
      all_gain += gain;
      moves.push_back({id, to});
    }
    return {std::move(moves), {}, all_gain};
  }

private:
  /// Of the fragmentation, if a placement took its room.
  [[nodiscard]] double rise(const Placement& placement, const Ledger& room, const Platform& platform) const {
    const auto before = [&](DeviceId device, std::size_t dimension) { return room.free(device)[dimension]; };
    const auto after = [&](DeviceId device, std::size_t dimension) {
      return before(device, dimension) - amount_of(placement.claims, ResourceIds::of(device, dimension));
    };
    const Fragmentation& measure = fragmentation_.value();
    double sum = 0;
    for (const NodeId node : nodes_of(platform, placement.claims))
      sum += measure.of(measure.room_of(platform, node, after)) - measure.of(measure.room_of(platform, node, before));
    return sum;
  }

  std::optional<Fragmentation> fragmentation_;
};

const Registered<Defragment> defragment_reconfiguration(
    "defragment", "Moves deployments to where the mapping policy would put them now, if GPU fragmentation falls.");

}  // namespace
}  // namespace kumosim
