#include "engine/serving/layout.hpp"

#include <set>

#include "model/prediction.hpp"

namespace kumosim {
namespace {

void add_steps(const Platform& platform, const Placement& placement, const Layout* before, Layout& layout) {
  for (std::size_t i = 0; i < layout.application->instance_count(); ++i) {
    const std::size_t count = layout.application->graph.instances.size();
    const Binding& binding = placement.replicas[i / count].bindings[i % count];
    const Task& task = layout.application->task_of(i);
    Layout::Step& step = layout.steps.emplace_back();
    if (task.spare) continue;
    step.device = binding.device;
    step.variant = &task.variants[binding.variant];
    step.demand = &demand_of(platform, task, binding);
    step.speed = platform.type_of(binding.device).speed;
    const bool stayed = before != nullptr && i < before->steps.size() && before->steps[i].device == step.device &&
                        before->steps[i].variant == step.variant;
    step.loaded = stayed ? before->steps[i].loaded : step.variant->load_time == 0;
    step.ready_at = stayed ? before->steps[i].ready_at : 0;
    if (task.concurrency != unlimited || task.batch.size > 1)
      step.gate = stayed ? before->steps[i].gate : std::make_shared<Layout::Gate>();
  }
}

void add_legs(const Platform& platform, const Deployment& deployment, const Layout* before, Network& network,
              Layout& layout) {
  const Placement& placement = deployment.placement;
  std::set<std::tuple<std::uint32_t, std::size_t, std::size_t>> trunks;
  const std::size_t count = layout.application->graph.connections.size();
  for (std::size_t i = 0; i < placement.replicas.size() * count; ++i) {
    const Replica& replica = placement.replicas[i / count];
    const Ends ends = ends_of(platform, layout.application->graph, replica, i % count, deployment.request.source);
    Layout::Leg& leg = layout.legs.emplace_back();
    Route route = replica.routes[i % count];
    if (const Fabric* fabric = platform.circuit_fabric(ends.from.device, ends.to.device)) {
      const double rate = fabric->circuit_rate() * static_cast<double>(circuits_needed(ends.flow, *fabric));
      leg.pipe = std::make_shared<Network::Pipe>(Network::Pipe{rate, fabric->circuit_latency(route.size()), true, {}});
      // The words of a multicast cross its trunk once.
      const auto counted = [&](ChannelId channel) {
        return ends.flow.multicast && !trunks.emplace(ends.flow.stream, ends.from.device, channel).second;
      };
      route.erase(std::remove_if(route.begin(), route.end(), counted), route.end());
    } else if (ends.flow.bandwidth > 0) {
      leg.pipe = std::make_shared<Network::Pipe>(Network::Pipe{ends.flow.bandwidth, 0, false, {}});
    }
    leg.way = &network.way({route.data(), route.size()});
    if (before != nullptr && before->application == layout.application && before->legs[i].way == leg.way)
      leg.pipe = before->legs[i].pipe;
  }
}

}  // namespace

std::shared_ptr<Layout> make_layout(const Platform& platform, const Application& application,
                                    const Deployment& deployment, const Layout* before, Network& network) {
  const Placement& placement = deployment.placement;
  auto layout = std::make_shared<Layout>();
  layout->application = &application;
  layout->has_joins =
      std::ranges::any_of(application.graph.instances, [](const Instance& instance) { return instance.inputs > 1; });
  const double input = deployment.request.mean_input(application);
  for (const Replica& replica : placement.replicas) {
    const SiteId site =
        placement.replicas.size() == 1 ? placement.site : platform.devices[replica.bindings[0].device].site;
    layout->replicas.push_back(
        {predict_response_time(platform, application.graph, replica, input), site, platform.sites[site].tier});
  }
  add_steps(platform, placement, before, *layout);
  add_legs(platform, deployment, before, network, *layout);
  return layout;
}

}  // namespace kumosim
