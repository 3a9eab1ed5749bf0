#include "engine/resources/simgrid/flows.hpp"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <simgrid/kernel/resource/Model.hpp>
#include <simgrid/kernel/routing/NetZoneImpl.hpp>
#include <simgrid/s4u.hpp>
#include <stdexcept>
#include <unordered_map>
#include <utility>

namespace kumosim {
namespace {

namespace s4u = simgrid::s4u;
namespace routing = simgrid::kernel::routing;

/// SimGrid counts whole bytes, so sizes and rates are given to it in finer units.
constexpr double units_per_byte = 1 << 20;

/// SimGrid's own zones are slow to build and cannot route round failures. This one has two hosts, and between them
/// whatever route the next flow needs.
class Zone final : public routing::NetZoneImpl {
public:
  explicit Zone(const char* name) : NetZoneImpl(name) {}
  std::vector<s4u::Link*> next_route;

private:
  void get_local_route(const routing::NetPoint* /*from*/, const routing::NetPoint* /*to*/, routing::Route* into,
                       double* /*latency*/) override {
    for (const s4u::Link* link : next_route) into->link_list_.push_back(link->get_impl());
  }
  void get_graph(const s_xbt_graph_t* /*graph*/, std::map<std::string, xbt_node_t, std::less<>>* /*nodes*/,
                 std::map<std::string, xbt_edge_t, std::less<>>* /*edges*/) override {}
};

/// A process can have one engine, whose clock never resets. Runs take turns on it and reuse its links.
struct World {
  World() {
    struct sigaction on_interrupt {};
    sigaction(SIGINT, nullptr, &on_interrupt);
    xbt_log_control_set("root.thresh:critical");
    engine = new s4u::Engine("kumosim");
    sigaction(SIGINT, &on_interrupt, nullptr);
    // The defaults model TCP, with corrections to latency and bandwidth. These give plain max-min sharing.
    for (const char* setting :
         {"network/model:CM02", "network/crosstraffic:0", "network/TCP-gamma:1e300", "maxmin/precision:1e-10"}) {
      s4u::Engine::set_config(setting);
    }
    keep_precision_for(0);
    zone = new Zone("hosts");
    sender = zone->create_host("sender", {1})->seal();
    receiver = zone->create_host("receiver", {1})->seal();
    zone->seal();
    engine->seal_platform();
    // A sealed zone takes no more links. This one is outside the platform, so it is never sealed.
    link_zone = new Zone("links");
    link_zone->set_network_model(zone->get_network_model());
    s4u::Activity::on_completion_cb([this](const s4u::Activity& activity) { completed.push_back(&activity); });
  }

  static World& get() {
    static World& world = *new World;  // SimGrid frees its parts at exit
    return world;
  }

  /// A flow ends only if its date equals the clock within the precision. If that is finer than a step of the clock,
  /// one flow misses its date and none ever ends again.
  void keep_precision_for(double clock) {
    const double needed = std::max(1e-12, 4 * std::numeric_limits<double>::epsilon() * clock);
    if (needed <= precision) return;
    precision = 1.5 * needed;
    s4u::Engine::set_config("surf/precision", precision);
  }

  double precision = 0;
  s4u::Engine* engine;
  Zone* zone;
  Zone* link_zone;
  s4u::Host* sender;
  s4u::Host* receiver;
  std::vector<s4u::Link*> links;
  std::vector<const s4u::Activity*> completed;
};

}  // namespace

class SimGridFlows::State {
public:
  State(Agenda& agenda, std::function<double(ChannelId)> capacity, std::function<void(void*)> finished)
      : agenda_(agenda), capacity_(std::move(capacity)), finished_(std::move(finished)) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    for (const auto& [activity, handle] : std::exchange(running_, {}))
      cancelled_.emplace_back(flows_[handle].comm->cancel());
    if (!cancelled_.empty()) step_to(0);
  }

  Handle start(std::span<const ChannelId> channels, double bytes, void* owner) {
    World& world = World::get();
    catch_up();
    world.zone->next_route.clear();
    for (const ChannelId channel : channels) world.zone->next_route.push_back(link_for(channel));
    if (unused_.empty()) {
      unused_.push_back(static_cast<Handle>(flows_.size()));
      flows_.emplace_back();
    }
    const Handle handle = unused_.back();
    unused_.pop_back();
    const auto units = static_cast<std::uint64_t>(std::max(1.0, std::round(bytes * units_per_byte)));
    flows_[handle] = {s4u::Comm::sendto_async(world.sender, world.receiver, units), owner, false};
    running_.emplace(flows_[handle].comm.get(), handle);
    return handle;
  }

  double remaining(Handle handle) {
    catch_up();
    return flows_[handle].done ? 0 : flows_[handle].comm->get_remaining() / units_per_byte;
  }

  double cancel(Handle handle) {
    const double left = remaining(handle);
    if (running_.erase(flows_[handle].comm.get()) > 0) cancelled_.emplace_back(flows_[handle].comm->cancel());
    std::erase(done_, handle);
    forget(handle);
    return left;
  }

private:
  struct Flow {
    s4u::CommPtr comm;
    void* owner;
    bool done;
  };

  void forget(Handle handle) {
    flows_[handle].comm.reset();
    unused_.push_back(handle);
  }

  s4u::Link* link_for(ChannelId channel) {
    World& world = World::get();
    const double bandwidth = capacity_(channel) * units_per_byte;
    const std::size_t index = link_of_.try_emplace(channel, link_of_.size()).first->second;
    if (index == world.links.size())
      world.links.push_back(world.link_zone->create_link(std::to_string(index), {bandwidth})->seal());
    if (world.links[index]->get_bandwidth() != bandwidth) world.links[index]->set_bandwidth(bandwidth);
    return world.links[index];
  }

  /// SimGrid's clock stands still while it has no flows, which keeps it small and so precise.
  void catch_up() {
    if (agenda_.is_due(completion_)) complete_due();
    if (running_.empty()) offset_ = s4u::Engine::get_clock() - agenda_.now();
    const double target = agenda_.now() + offset_;
    while (!running_.empty() && s4u::Engine::get_clock() < target) step_to(target);
    if (!done_.empty()) agenda_.once(handing_back_, Phase::sendings, Call::to<&State::hand_back>(this));
    agenda_.once(planning_, Phase::last, Call::to<&State::plan>(this));
  }

  void step_to(double clock) {
    World& world = World::get();
    world.keep_precision_for(clock);
    world.engine->run_until(std::max(clock, s4u::Engine::get_clock()));
    for (const s4u::Activity* activity : std::exchange(world.completed, {})) {
      const auto entry = running_.extract(activity);
      if (entry.empty()) continue;
      flows_[entry.mapped()].done = true;
      done_.push_back(entry.mapped());
    }
    cancelled_.clear();
  }

  /// On SimGrid's clock.
  double next_completion() {
    if (!cancelled_.empty()) step_to(0);
    if (running_.empty()) return infinity;
    const double clock = s4u::Engine::get_clock();
    double wait = infinity;
    for (simgrid::kernel::resource::Model* model : World::get().engine->get_all_models()) {
      if (const double next = model->next_occurring_event(clock); next >= 0) wait = std::min(wait, next);
    }
    if (wait == infinity) throw std::logic_error("SimGrid has flows that would never end");
    return clock + wait;
  }

  void plan() {
    agenda_.cancel(completion_);
    next_completion_ = next_completion();
    completion_ = agenda_.at(next_completion_ - offset_, Phase::sendings, Call::to<&State::complete>(this));
  }

  /// Ends every flow that ends in this instant.
  void complete_due() {
    agenda_.cancel(completion_);
    do {
      step_to(next_completion_);
      next_completion_ = next_completion();
    } while (!is_before(agenda_.now(), next_completion_ - offset_));
  }

  void complete() {
    complete_due();
    catch_up();
  }

  void hand_back() {
    for (const Handle handle : std::exchange(done_, {})) {
      void* owner = flows_[handle].owner;
      forget(handle);
      finished_(owner);
    }
  }

  Agenda& agenda_;
  std::function<double(ChannelId)> capacity_;
  std::function<void(void*)> finished_;
  std::vector<Flow> flows_;
  std::vector<Handle> unused_;
  std::vector<Handle> done_;
  std::vector<s4u::CommPtr> cancelled_;  // these keep their shares, and must live, until the engine has taken a step
  std::unordered_map<const s4u::Activity*, Handle> running_;
  std::unordered_map<std::size_t, std::size_t> link_of_;
  double offset_ = 0;
  double next_completion_ = 0;
  Agenda::Handle completion_;
  Agenda::Handle handing_back_;
  Agenda::Handle planning_;
};

SimGridFlows::SimGridFlows(Agenda& agenda, std::function<double(ChannelId)> capacity,
                           std::function<void(void*)> finished)
    : state_(std::make_unique<State>(agenda, std::move(capacity), std::move(finished))) {}
SimGridFlows::~SimGridFlows() = default;

SimGridFlows::Handle SimGridFlows::start(std::span<const ChannelId> channels, double bytes, void* owner) {
  return state_->start(channels, bytes, owner);
}
double SimGridFlows::remaining(Handle flow) { return state_->remaining(flow); }
double SimGridFlows::cancel(Handle flow) { return state_->cancel(flow); }

}  // namespace kumosim
