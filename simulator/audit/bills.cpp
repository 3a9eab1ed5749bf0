#include <algorithm>

#include "audit/check.hpp"

namespace kumosim::audit {
namespace {

/// All bills together are each part's price times the share of it that was taken, which is at most all of it.
class BillCheck final : public Check {
public:
  explicit BillCheck(const Evidence& evidence)
      : Check(evidence),
        devices_(platform_.devices.size(), {0, evidence.over_window()}),
        channels_(2 * platform_.links.size(), {0, evidence.over_window()}) {}

  void deployment_changing(double /*now*/, const Deployment& deployment) override { count(deployment, -1); }
  void deployment_changed(double /*now*/, const Deployment& deployment) override { count(deployment, +1); }
  void run_began(const RunEvent& event) override { count(event, +1); }
  void run_stopped(const RunEvent& event) override { count(event, -1); }

  void conclude(const Report& report) override {
    double bill = 0;
    double prices = 0;
    const auto add = [&](const Taken& taken, double price) {
      bill += price * taken.seconds.until(report.outcome.window_end) / seconds_per_month;
      prices += price;
    };
    for (std::size_t id = 0; id < devices_.size(); ++id) add(devices_[id], platform_.type_of(DeviceId(id)).price);
    for (std::size_t id = 0; id < channels_.size(); ++id) add(channels_[id], platform_.type_of(ChannelId(id)).price);
    evidence_.require_same("total_bill", report.summary["total_bill"], bill, Law::nothing_paid_twice,
                           prices * evidence_.time_slack() / seconds_per_month);
  }

private:
  struct Taken {
    double share;
    Area seconds;
  };

  void change(Taken& taken, double by) const {
    taken.share += by;
    taken.seconds.set(evidence_.now, std::min(1.0, taken.share));
  }

  void count(const RunEvent& run, int sign) {
    if (platform_.type_of(run.device).sharing == Sharing::reserved) return;
    change(devices_[run.device], sign * std::max(run.demand.load, run.demand.fraction));
  }

  void count(const Deployment& deployment, int sign) {
    const TaskGraph& graph = evidence_.scenario.workload.application_of(deployment.request).graph;
    for (std::size_t index = 0; index < deployment.replicas.size(); ++index) {
      if (!deployment.replicas[index].is_working()) continue;
      count_devices(graph, deployment.placement.replicas[index], sign);
      count_channels(graph, deployment.placement.replicas[index], sign);
    }
  }

  void count_devices(const TaskGraph& graph, const Replica& replica, int sign) {
    for (std::size_t instance = 0; instance < replica.bindings.size(); ++instance) {
      const auto [device, variant] = replica.bindings[instance];
      if (!device.valid() || platform_.type_of(device).sharing != Sharing::reserved) continue;
      const Resources& claim = graph.task_of(instance).variants[variant].demands[platform_.devices[device].type].claim;
      double largest = 0;
      for (std::size_t d = 0; d < dimension_count; ++d) {
        const auto capacity = static_cast<double>(platform_.type_of(device).capacity[d]);
        if (claim[d] > 0) largest = std::max(largest, static_cast<double>(claim[d]) / capacity);
      }
      change(devices_[device], sign * largest);
    }
  }

  void count_channels(const TaskGraph& graph, const Replica& replica, int sign) {
    for (std::size_t connection = 0; connection < replica.routes.size(); ++connection) {
      const double bandwidth = graph.flow_of(connection).bandwidth;
      if (bandwidth == 0 || std::ranges::count(replica.circuits, connection, &HeldCircuit::connection) > 0) continue;
      for (const ChannelId channel : replica.routes[connection])
        change(channels_[channel], sign * bandwidth / platform_.type_of(channel).rate());
    }
  }

  std::vector<Taken> devices_;
  std::vector<Taken> channels_;
};

}  // namespace

std::unique_ptr<Check> check_bills(const Evidence& evidence) { return std::make_unique<BillCheck>(evidence); }

}  // namespace kumosim::audit
