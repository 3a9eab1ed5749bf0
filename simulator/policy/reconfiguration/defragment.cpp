#include "policy/packing/fragmentation.hpp"
#include "policy/reconfiguration.hpp"

namespace kumosim {
namespace {

/// Lifts each target in turn and has it placed again. It moves if it is no worse off and fragmentation falls.
class Defragment final : public ReconfigurationPolicy {
public:
  Proposal reconfigure(const Round& round, const ClusterView& cluster) override {
    constexpr double least_gain = 1e-6;
    if (!fragmentation_)
      fragmentation_.emplace(cluster.platform(), cluster.workload(), Fragmentation::Settings{.counts_cpu_pods = false});
    Proposal proposal{{}, {}, 0};
    Ledger room = cluster.ledger;
    for (const RequestId id : round.targets) {
      const auto& [request, from] = std::tie(cluster.deployments[id].request, cluster.deployments[id].placement);
      room.release(from.claims);
      std::optional<Placement> to = cluster.with(room).best(request).placement;
      const bool is_harmless = to && !cluster.objective(request).is_worse(to->metrics, from.metrics);
      const double gain = is_harmless ? rise(from, room, cluster.platform()) - rise(*to, room, cluster.platform()) -
                                            round.settings.move_cost
                                      : 0;
      room.reserve(gain > least_gain ? to.value().claims : from.claims);
      if (gain <= least_gain) continue;
      proposal.gain = proposal.gain.value() + gain;
      proposal.moves.push_back({id, std::move(to.value())});
    }
    return proposal;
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
