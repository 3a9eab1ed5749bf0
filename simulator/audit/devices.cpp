#include <cmath>
#include <unordered_map>

#include "audit/check.hpp"

namespace kumosim::audit {
namespace {

/// Every run gets exactly the work done that its share of its device allows, and use and energy follow from the runs.
class DeviceCheck final : public Check {
public:
  explicit DeviceCheck(const Evidence& evidence)
      : Check(evidence),
        devices_(platform_.devices.size(), {evidence.over_window(), evidence.over_window()}),
        nodes_(platform_.nodes.size(), {evidence.over_window(), evidence.over_window()}),
        runs_by_request_(evidence.unfinished.size()) {}

  void run_began(const RunEvent& event) override {
    const double progress = count(event, +1);
    const bool is_new = runs_.emplace(event.run, Run{event.seconds_left, progress}).second;
    evidence_.require(is_new, Law::everything_ends_once, "a run begins twice");
    const DeviceType& type = platform_.type_of(event.device);
    const DeviceState& device = devices_[event.device];
    evidence_.require(type.sharing != Sharing::exclusive || device.runs == 1, Law::no_free_work,
                      "an exclusive device has two runs");
    evidence_.require(device.memory <= type.capacity[memory], Law::no_free_work, "runs have more memory than there is");
  }

  void run_stopped(const RunEvent& event) override {
    const auto run = runs_.extract(event.run);
    evidence_.require(!run.empty(), Law::everything_ends_once, "a run stops that has not begun");
    const double possible = count(event, -1) - run.mapped().progress_at_start;
    const double done = run.mapped().seconds - event.seconds_left;
    evidence_.require_same("the work done by a run", done, possible, Law::no_free_work,
                           evidence_.time_slack() + 1e-12 * run.mapped().seconds);
  }

  void reserved(double /*now*/, const Claims& claims, Holder /*holder*/, int /*sign*/) override {
    for (const Claim& claim : claims) {
      if (const DeviceId device = platform_.resources.device(claim.resource); device.valid())
        touched_.push_back(device);
    }
  }

  void invocation_ended(const InvocationEvent& event) override { touched_requests_.push_back(event.request); }

  void health_changed(double now, const Part& part, bool /*failed*/) override {
    if (!part.is_place()) return;
    const Site& site = platform_.sites[part.place.site];
    for (const NodeId id : site.nodes) nodes_[id].down.set(now, evidence_.is_down(platform_.place_of(id)) ? 1 : 0);
    for (const DeviceId id : site.devices) {
      devices_[id].down.set(now, evidence_.is_down(id) ? 1 : 0);
      touched_.push_back(id);
    }
  }

  void instant_ended(double /*next*/) override {
    for (const DeviceId id : touched_) check_device(id);
    touched_.clear();
    for (const RequestId id : touched_requests_) {
      const Workload& workload = evidence_.scenario.workload;
      const Application& asked = workload.application_of(workload.requests[id]);
      std::size_t tasks = asked.graph.instances.size();
      if (asked.serving.fallback_id.valid())
        tasks = std::max(tasks, workload.applications[asked.serving.fallback_id].graph.instances.size());
      evidence_.require(runs_by_request_[id] <= evidence_.unfinished[id] * tasks, Law::cancelled_holds_nothing,
                        "request {} has runs for invocations that have ended", std::size_t{id});
    }
    touched_requests_.clear();
  }

  void conclude(const Report& report) override {
    evidence_.require(runs_.empty(), Law::everything_ends_once, "{} runs never stop", runs_.size());
    const double end = report.outcome.window_end;
    const double span = std::max(0.0, end - evidence_.scenario.settings.warm_up);
    double joules = 0;
    double watts = 0;
    const auto add = [&](const Power& power, const Area& busy, const Area& down) {
      joules += power.idle * (span - down.until(end)) + (power.busy - power.idle) * busy.until(end);
      watts += power.idle + power.busy;
    };
    for (std::size_t id = 0; id < devices_.size(); ++id) {
      evidence_.require_same("the use of a device", report.outcome.usage.device_busy[id], devices_[id].busy.until(end),
                             Law::one_window, evidence_.time_slack());
      add(platform_.type_of(DeviceId(id)).power, devices_[id].busy, devices_[id].down);
    }
    for (std::size_t id = 0; id < nodes_.size(); ++id)
      add(platform_.nodes[id].type->power, nodes_[id].busy, nodes_[id].down);
    evidence_.require_same("energy_j", report.summary["energy_j"], joules, Law::one_window,
                           watts * evidence_.time_slack());
  }

private:
  struct Run {
    double seconds;
    double progress_at_start;
  };
  /// A reservation that has runs, or the whole of a shared device. They all progress alike.
  struct Share {
    std::size_t runs = 0;
    double wanted = 0;
    Area progress;  // over the device's slowed time
  };
  struct DeviceState {
    Area busy;
    Area down;
    Area slowed_time{};
    Area leftovers_time{};  // slowed further where others leave them too little
    std::size_t runs = 0;
    std::size_t leftovers = 0;
    double in_use = 0;
    double wanted_by_leftovers = 0;
    Amount memory = 0;
    Resources in_active_reservations{};
  };
  struct NodeState {
    Area busy;
    Area down;
    std::size_t runs = 0;
  };

  /// Adds (+1) or removes (-1) a run, and returns the progress of its share so far.
  double count(const RunEvent& event, int sign) {
    const DeviceType& type = platform_.type_of(event.device);
    const bool is_reserved = type.sharing == Sharing::reserved;
    const auto step = static_cast<std::size_t>(sign);
    DeviceState& device = devices_[event.device];
    const void* key = is_reserved ? event.seat : &device;
    Share& share = shares_[key];
    const double size = is_reserved ? event.demand.fraction : 1;
    const double time = (event.is_leftover ? device.leftovers_time : device.slowed_time).until(event.now);
    const double progress = share.progress.until(time);

    const double used_before = std::min(size, share.wanted);
    share.runs += step;
    share.wanted = share.runs == 0 ? 0 : share.wanted + sign * event.demand.load;
    share.progress.set(time, share.wanted > size ? size / share.wanted : 1);
    device.runs += step;
    const double more_in_use = std::min(size, share.wanted) - used_before;
    device.in_use = device.runs == 0 ? 0 : device.in_use + more_in_use;
    if (event.is_leftover) {
      device.leftovers += step;
      device.wanted_by_leftovers = device.leftovers == 0 ? 0 : device.wanted_by_leftovers + more_in_use;
    }
    device.memory += sign * event.demand.run_memory;
    device.busy.set(event.now, std::min(1.0, device.in_use));
    device.slowed_time.set(event.now, 1 / (1 + type.slowdown * std::max(0.0, static_cast<double>(device.runs) - 1)));
    const double left = std::max(0.0, 1 - (device.in_use - device.wanted_by_leftovers));
    const double for_leftovers = left >= device.wanted_by_leftovers ? 1 : left / device.wanted_by_leftovers;
    device.leftovers_time.set(event.now, device.slowed_time.level() * for_leftovers);
    if (is_reserved && !event.is_leftover && share.runs == (sign > 0 ? 1 : 0)) {
      for (std::size_t d = 0; d < dimension_count; ++d)
        device.in_active_reservations[d] += sign * event.demand.claim[d];
    }
    if (share.runs == 0) shares_.erase(key);

    NodeState& node = nodes_[platform_.devices[event.device].node];
    node.runs += step;
    node.busy.set(event.now, node.runs > 0 ? 1 : 0);
    runs_by_request_[event.request] += step;
    touched_.push_back(event.device);
    return progress;
  }

  void check_device(DeviceId id) const {
    const DeviceState& device = devices_[id];
    evidence_.require(device.runs == 0 || device.down.level() == 0, Law::no_free_work, "device {} works while down",
                      std::size_t{id});
    for (std::size_t d = 0; d < dimension_count; ++d) {
      evidence_.require(device.in_active_reservations[d] <= evidence_.in_service[ResourceIds::of(id, d)],
                        Law::no_free_work, "runs on device {} use room that is not theirs", std::size_t{id});
    }
  }

  std::vector<DeviceState> devices_;
  std::vector<NodeState> nodes_;
  std::unordered_map<const void*, Share> shares_;
  std::unordered_map<const void*, Run> runs_;
  std::vector<std::size_t> runs_by_request_;
  std::vector<DeviceId> touched_;
  std::vector<RequestId> touched_requests_;
};

}  // namespace

std::unique_ptr<Check> check_devices(const Evidence& evidence) { return std::make_unique<DeviceCheck>(evidence); }

}  // namespace kumosim::audit
