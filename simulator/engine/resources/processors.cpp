#include "engine/resources/processors.hpp"

namespace kumosim {

Processors::Processors(const Platform& platform, const Health& health, Agenda& agenda)
    : platform_(platform),
      health_(health),
      agenda_(agenda),
      devices_(platform.devices.size()),
      device_down_(platform.devices.size()),
      nodes_(platform.nodes.size()) {
  for (std::size_t id = 0; id < devices_.size(); ++id) {
    const DeviceType& type = platform.type_of(DeviceId(id));
    const Power& node = platform.nodes[platform.devices[id].node].type->power;
    devices_[id].contended = type.sharing != Sharing::reserved || type.slowdown > 0;
    if (node.busy != node.idle) devices_[id].metered_node = platform.devices[id].node;
  }
}

void Processors::count(const Job& job, int sign) {
  DeviceState& device = devices_[job.device];
  device.jobs += static_cast<std::uint32_t>(sign);
  device.load = device.jobs == 0 ? 0 : device.load + sign * job.demand->load;
  device.busy.set(agenda_.now(), health_.up(job.device) ? std::min(1.0, device.load) : 0);
  if (!device.metered_node.valid()) return;
  NodeState& node = nodes_[device.metered_node];
  node.jobs += static_cast<std::size_t>(sign);
  node.busy.set(agenda_.now(), node.jobs > 0 && health_.up(device.metered_node) ? 1 : 0);
}

void Processors::run(Job& job) {
  DeviceState& device = devices_[job.device];
  job.started = agenda_.now();
  job.out_of_memory = false;
  if (!device.contended) {
    count(job, +1);
    return agenda_.at(agenda_.now() + job.time,
                      Call::to<&Processors::finish_alone>(this, std::bit_cast<std::uint64_t>(&job)));
  }
  if (!device.contention) device.contention = std::make_unique<Contention>(Contention{this, job.device, 0, 0, {}, {}});
  device.contention->waiting.push_back(&job);
  admit(*device.contention, false);
}

void Processors::finish_alone(std::uint64_t job) {
  const Job& finished = *std::bit_cast<Job*>(job);
  count(finished, -1);
  finished.done();
}

/// Starts the waiting jobs that may start, in order, and sets the time of the next end if anything changed.
void Processors::admit(Contention& device, bool changed) {
  const DeviceType& type = platform_.type_of(device.device);
  for (; !device.waiting.empty() && (type.sharing != Sharing::exclusive || device.running.size() == 0);
       device.waiting.pop_front()) {
    Job& job = *device.waiting.front();
    job.started = agenda_.now();
    if (type.sharing == Sharing::time_shared &&
        device.memory_used + job.demand->needs[memory] > type.capacity[memory]) {
      if (type.when_full == WhenFull::wait) break;
      job.out_of_memory = true;
      agenda_.at(agenda_.now(), job.done);
      continue;
    }
    device.memory_used += job.demand->needs[memory];
    device.running.add(agenda_.now(), job.time, &job);
    count(job, +1);
    changed = true;
  }
  if (!changed || device.running.size() == 0) return;
  const double crowding = type.sharing == Sharing::time_shared ? std::max(1.0, devices_[device.device].load) : 1;
  const double slowdown = 1 + type.slowdown * static_cast<double>(device.running.size() - 1);
  agenda_.at(device.running.set_rate(1 / (crowding * slowdown)),
             Call::to<&Contention::ring>(&device, ++device.version));
}

void Processors::finish(Contention& device) {
  device.running.finish(agenda_.now(), [&](Job& job) {
    device.memory_used -= job.demand->needs[memory];
    count(job, -1);
    agenda_.at(agenda_.now(), job.done);
  });
  admit(device, true);
}

void Processors::refresh(const Health::Touched& touched) {
  for (const DeviceId id : touched.devices) {
    device_down_[id].set(agenda_.now(), health_.up(id) ? 0 : 1);
    devices_[id].busy.set(agenda_.now(), health_.up(id) ? std::min(1.0, devices_[id].load) : 0);
  }
  for (const NodeId id : touched.nodes) {
    nodes_[id].down.set(agenda_.now(), health_.up(id) ? 0 : 1);
    nodes_[id].busy.set(agenda_.now(), health_.up(id) && nodes_[id].jobs > 0 ? 1 : 0);
  }
}

void Processors::measure(Usage& usage) const {
  for (std::size_t id = 0; id < devices_.size(); ++id) {
    usage.device_busy.push_back(devices_[id].busy.at(agenda_.now()));
    usage.device_down.push_back(device_down_[id].at(agenda_.now()));
  }
  for (const NodeState& node : nodes_) {
    usage.node_busy.push_back(node.busy.at(agenda_.now()));
    usage.node_down.push_back(node.down.at(agenda_.now()));
  }
}

}  // namespace kumosim
