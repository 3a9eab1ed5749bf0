#include "model/prediction.hpp"

#include <algorithm>
#include <unordered_map>

#include "model/critical_path.hpp"
#include "model/router.hpp"
#include "model/step_graph.hpp"
#include "model/step_times.hpp"
#include "model/tcp.hpp"

namespace kumosim {
namespace {

class Predictor {
public:
  Predictor(const Platform& platform, const Application& application, const InvocationPlan& plan,
            const Replica& replica, double input, const Surroundings& surroundings)
      : platform_(platform),
        application_(application),
        graph_(application.graph),
        plan_(plan),
        replica_(replica),
        input_(input),
        surroundings_(surroundings) {}

  Prediction run() {
    result_.is_estimate = graph_.is_random || plan_.has_origins();
    for (std::size_t instance = 0; instance < graph_.instances.size(); ++instance) add_task(instance);
    if (graph_.is_gang) return slowest_task();
    for (std::size_t connection = 0; connection < graph_.connections.size(); ++connection) add_transfer(connection);
    if (has_shared_transfers_) spread_waves();
    if (graph_.has_branches && shared_steps_ > 1) find_parts();
    result_.unqueued = follow(false);
    result_.response_time = has_queueing_ ? follow(true) : result_.unqueued;
    result_.is_estimate |= !plan_.are_apart(result_.response_time);
    return result_;
  }

private:
  /// A run or a transfer, in seconds.
  struct Step {
    double before = 0;
    double busy = 0;  ///< on parts that it may share, alone
    double after = 0;
    double in_wave = 0;  ///< more, if all connections of its flow begin together
    double stretch = 1;  ///< of both, by the load of others
    bool is_shared = false;
  };

  void note(const Queueing& queueing) {
    result_.overload = std::max(result_.overload, queueing.overload);
    result_.is_estimate |= queueing.has_others || queueing.overload > 0;
    has_queueing_ |= queueing.stretch > 1;
  }

  Prediction slowest_task() {
    for (const Step& step : steps_) {
      result_.unqueued = std::max(result_.unqueued, step.busy);
      result_.response_time = std::max(result_.response_time, step.busy * step.stretch);
    }
    result_.is_estimate |= shared_steps_ > 1;
    return result_;
  }

  void add_task(std::size_t instance) {
    Step& step = steps_.emplace_back();
    const Task& task = graph_.task_of(instance);
    if (task.spare) return;
    const Binding& binding = replica_.bindings[instance];
    const DeviceType& device = platform_.type_of(binding.device);
    const Batched batch = batched(task.batch, plan_, application_.serving);
    step.before = batch.wait;
    step.busy = batch_time(platform_, task, binding, input_, batch);
    step.is_shared = device.sharing != Sharing::reserved || device.slowdown > 0;
    shared_steps_ += step.is_shared ? 1 : 0;
    const double loading = device.clear_time + device.load_time + task.variants[binding.variant].load_time;
    result_.is_estimate |= loading > 0 || device.slowdown > 0;
    if (device.sharing == Sharing::reserved) return;
    const Queueing queueing = surroundings_.load_on(binding.device).queueing(demand_of(platform_, task, binding).load);
    step.stretch = queueing.stretch;
    note(queueing);
  }

  void add_transfer(std::size_t connection) {
    Step& step = steps_.emplace_back();
    const Route& route = replica_.routes[connection];
    for (const ChannelId channel : route) result_.is_estimate |= !platform_.type_of(channel).trace.empty();
    if (!is_shared_connection(platform_, graph_, replica_, connection)) {
      step.after = lone_transfer_time(platform_, graph_, replica_, connection, input_);
      return;
    }
    const double bytes = graph_.mean_bytes(connection, input_);
    double loaded = 0;
    for (const ChannelId channel : route) {
      const LinkType& link = platform_.type_of(channel);
      if (link.rate() == infinity || bytes == 0) continue;
      const auto [alone, queueing] = surroundings_.sending(channel, bytes);
      step.busy = std::max(step.busy, alone);
      step.is_shared |= !link.fat_pipe;
      loaded = std::max(loaded, alone * queueing.stretch);
      note(queueing);
    }
    step.after = shared_transfer_time(platform_, route, bytes, step.busy) - step.busy;
    if (step.busy > 0) step.stretch = loaded / step.busy;
    shared_steps_ += step.is_shared ? 1 : 0;
    has_shared_transfers_ |= step.is_shared;
    result_.is_estimate |= platform_.network == Network::tcp && !route.empty();
  }

  Step& transfer(std::size_t connection) { return steps_[graph_.instances.size() + connection]; }

  /// Whether it may share a channel with its flow's other connections, with its acknowledgements, or with itself.
  bool meets_its_flow(std::size_t connection) {
    const auto is_half_duplex = [&](ChannelId channel) { return platform_.type_of(channel).half_duplex; };
    return transfer(connection).is_shared && (graph_.flow_of(connection).has_many_connections ||
                                              std::ranges::any_of(replica_.routes[connection], is_half_duplex));
  }

  /// Lets the connections of each flow share their channels as if they began together.
  void spread_waves() {
    std::unordered_map<std::uint64_t, double> busy;  // the seconds for which one wave fills a channel
    const auto key_of = [&](std::size_t connection, ChannelId channel) {
      return std::uint64_t{graph_.connections[connection].wave} << 32U | platform_.medium_of(channel);
    };
    const auto add = [&](std::size_t connection, const Route& route, double part) {
      const double bytes = part * graph_.mean_bytes(connection, input_);
      for (const ChannelId channel : route) {
        if (platform_.type_of(channel).rate() != infinity)
          busy[key_of(connection, channel)] += bytes / surroundings_.rate_left(channel);
      }
    };
    for (std::size_t connection = 0; connection < graph_.connections.size(); ++connection) {
      if (!meets_its_flow(connection)) continue;
      add(connection, replica_.routes[connection], 1);
      if (platform_.network == Network::tcp)
        add(connection, way_back(platform_, replica_.routes[connection]), tcp::acknowledgements);
    }
    for (std::size_t connection = 0; !busy.empty() && connection < graph_.connections.size(); ++connection) {
      if (!meets_its_flow(connection)) continue;
      Step& step = transfer(connection);
      const Route& route = replica_.routes[connection];
      double sending = step.busy;
      for (const ChannelId channel : route) {
        if (!platform_.type_of(channel).fat_pipe) sending = std::max(sending, busy[key_of(connection, channel)]);
      }
      const double bytes = graph_.mean_bytes(connection, input_);
      step.in_wave = shared_transfer_time(platform_, route, bytes, sending) - step.busy - step.after;
    }
  }

  /// Describes the work of each shared step, unless none can meet another or they are too many to follow.
  void find_parts() {
    constexpr std::size_t most_steps = 20'000;
    constexpr std::size_t fewest_rounds = 3;
    const std::size_t steps = graph_.steps_a_round;
    if (steps * (graph_.repeats.empty() ? 1 : fewest_rounds) > most_steps) {
      result_.is_estimate = true;
      return;
    }
    early_rounds_ = std::max(fewest_rounds, most_steps / 10 / steps) - 1;
    works_.resize(steps_.size());
    for (std::size_t instance = 0; instance < graph_.instances.size(); ++instance) {
      if (steps_[instance].is_shared) describe_run(instance);
    }
    for (std::size_t connection = 0; connection < graph_.connections.size(); ++connection) {
      if (transfer(connection).is_shared) describe_transfer(connection);
    }
    std::size_t uses = 0;
    for (const StepGraph::Work& work : works_) uses += work.uses.size();
    if (uses == parts_.size()) works_.clear();
  }

  std::uint32_t part_for(ResourceId resource, const StepGraph::Part& part) {
    const auto [entry, is_new] = part_numbers_.try_emplace(resource, static_cast<std::uint32_t>(parts_.size()));
    if (is_new) parts_.push_back(part);
    return entry->second;
  }

  void describe_run(std::size_t instance) {
    const Binding& binding = replica_.bindings[instance];
    const DeviceType& device = platform_.type_of(binding.device);
    const Demand& demand = demand_of(platform_, graph_.task_of(instance), binding);
    const bool is_exclusive = device.sharing == Sharing::exclusive;
    const StepGraph::Part part{device.sharing == Sharing::reserved ? infinity : 1, device.slowdown,
                               is_exclusive ? 1 : device.capacity[memory]};
    const std::uint32_t number = part_for(ResourceIds::of(binding.device, share), part);
    works_[instance] = {steps_[instance].busy,
                        1,
                        {{number, demand.load}},
                        is_exclusive ? 1 : demand.run_memory,
                        graph_.instances[instance].task};
  }

  void describe_transfer(std::size_t connection) {
    StepGraph::Work& work = works_[graph_.instances.size() + connection];
    work.amount = graph_.mean_bytes(connection, input_);
    work.speed = work.amount / transfer(connection).busy;
    for (const ChannelId channel : replica_.routes[connection]) {
      const LinkType& link = platform_.type_of(channel);
      if (link.rate() == infinity || link.fat_pipe) continue;
      work.uses.push_back(
          {part_for(platform_.resources.of(platform_.medium_of(channel)), {}), 1 / surroundings_.rate_left(channel)});
    }
  }

  double follow(bool with_queueing) {
    const auto end_of = [&](const Step& step, double start) {
      const double queueing = with_queueing ? (step.busy + step.in_wave) * (step.stretch - 1) : 0;
      return start + (step.before + step.busy + step.after + step.in_wave + queueing);
    };
    const double by_waves = end_of_critical_path(
        graph_, 0, [&](std::size_t instance, double start) { return end_of(steps_[instance], start); },
        [&](std::size_t connection, double start) { return end_of(transfer(connection), start); });
    if (works_.empty()) return by_waves;
    const std::optional<StepGraph::End> end = follow_meetings(with_queueing);
    result_.is_estimate |= !end || !end->is_exact;
    if (!end) return by_waves;
    // Only the waves know of acknowledgements.
    return platform_.network == Network::tcp ? std::max(by_waves, end->time) : end->time;
  }

  /// With queueing it must be called last, as it stretches the works.
  std::optional<StepGraph::End> follow_meetings(bool with_queueing) {
    using Time = StepGraph::Time;
    for (std::size_t index = 0; with_queueing && index < steps_.size(); ++index)
      works_[index].amount *= steps_[index].stretch;
    StepGraph clock;
    clock.parts = parts_;
    const auto end_of = [&](std::size_t index, Time start) {
      const Step& step = steps_[index];
      if (!step.is_shared) return clock.after(start, step.before + step.busy + step.after);
      return clock.after(clock.after(clock.after(start, step.before), works_[index]), step.after);
    };
    const auto transfer_end = [&](std::size_t connection, Time start) {
      return end_of(graph_.instances.size() + connection, start);
    };
    return clock.find(CriticalPath(graph_, clock, StepGraph::start, end_of, transfer_end).follow(early_rounds_));
  }

  const Platform& platform_;
  const Application& application_;
  const TaskGraph& graph_;
  const InvocationPlan& plan_;
  const Replica& replica_;
  double input_;
  const Surroundings& surroundings_;
  Prediction result_;
  SmallVector<Step, 16> steps_;  // of the instances, and then of the connections
  std::size_t shared_steps_ = 0;
  bool has_shared_transfers_ = false;
  bool has_queueing_ = false;
  std::vector<StepGraph::Work> works_;  // as the steps; empty if they are not followed as they meet
  std::vector<StepGraph::Part> parts_;
  std::unordered_map<std::size_t, std::uint32_t> part_numbers_;
  std::size_t early_rounds_ = 0;
};

}  // namespace

Prediction predict(const Platform& platform, const Application& application, const InvocationPlan& plan,
                   const Replica& replica, double input, const Surroundings& surroundings) {
  return Predictor(platform, application, plan, replica, input, surroundings).run();
}

bool shares_a_part(const Platform& platform, const TaskGraph& graph, const Replica& replica) {
  for (const Binding& binding : replica.bindings) {
    if (binding.device.valid() && platform.type_of(binding.device).sharing != Sharing::reserved) return true;
  }
  const auto is_limited = [&](ChannelId channel) { return platform.type_of(channel).rate() != infinity; };
  for (std::size_t connection = 0; connection < graph.connections.size(); ++connection) {
    if (is_shared_connection(platform, graph, replica, connection) &&
        std::ranges::any_of(replica.routes[connection], is_limited))
      return true;
  }
  return false;
}

}  // namespace kumosim
