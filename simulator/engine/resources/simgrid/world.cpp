#include "engine/resources/simgrid/world.hpp"

#include <algorithm>
#include <csignal>

#include "core/units.hpp"

namespace kumosim {

namespace s4u = simgrid::s4u;
namespace routing = simgrid::kernel::routing;

/// SimGrid's own zones are slow to build and cannot route round failures. This one gives the way that it is told.
class SimGridWorld::Zone final : public routing::NetZoneImpl {
public:
  explicit Zone(const NetZoneImpl& root) : NetZoneImpl("platform") {
    set_network_model(root.get_network_model());
    set_cpu_pm_model(root.get_cpu_pm_model());
    set_host_model(root.get_host_model());
  }

  void expect(const Way& way) {
    way_ = &way;
    is_way_back_ = false;
  }

private:
  void get_local_route(const routing::NetPoint* /*from*/, const routing::NetPoint* /*to*/, routing::Route* into,
                       double* /*latency*/) override {
    for (const Link* link : is_way_back_ ? way_->back : way_->there) into->link_list_.push_back(link->get_impl());
    is_way_back_ = true;
  }

  const Way* way_ = nullptr;
  bool is_way_back_ = false;
};

/// SimGrid 3.32 searches all activities whenever one ends. So each is made to end at the next step, by an action that
/// has failed in the place of its own, and its own goes on alone.
class SimGridWorld::StandIn final : public Action {
public:
  StandIn(Model& model, s4u::ActivityPtr activity) : Action(&model, 0, true), activity_(std::move(activity)) {
    set_activity(activity_->get_impl());
  }
  void update_remains_lazy(double /*now*/) override {}

private:
  s4u::ActivityPtr activity_;
};

SimGridWorld& SimGridWorld::get() {
  static SimGridWorld& world = *new SimGridWorld;  // the system frees it faster than SimGrid would
  return world;
}

SimGridWorld::SimGridWorld() {
  struct sigaction on_interrupt {};
  sigaction(SIGINT, nullptr, &on_interrupt);
  xbt_log_control_set("root.thresh:critical");
  s4u::Engine::set_config("debug/clean-atexit", false);
  engine_ = new s4u::Engine("kumosim");
  sigaction(SIGINT, &on_interrupt, nullptr);
  // The default model is this one with other factors. Those are given to each action, so that runs can differ.
  s4u::Engine::set_config("network/model:CM02");
  const routing::NetZoneImpl* root = simgrid_version::make_root(*engine_);
  engine_->seal_platform();
  // A sealed zone takes no more hosts and links. This one is outside the root, so it is never sealed.
  zone_ = new Zone(*root);
  for (Model* model : engine_->get_all_models()) {
    if (model->get_name() == "Network_CM02") network_ = model;
    if (model->get_name() == "Cpu_Cas01") processors_ = model;
  }
  if (network_ == nullptr || processors_ == nullptr) throw std::runtime_error("this SimGrid lacks its usual models");
  s4u::Engine::on_time_advance_cb([this](double /*delta*/) { collect_ended(); });
}

SimGridWorld::Host* SimGridWorld::host(const std::string& name) {
  Host*& host = hosts_[name];
  // Zones and hosts share their names, and only ours begin with a slash.
  if (host == nullptr) host = simgrid_version::add_host(*zone_, '/' + name)->seal();
  return host;
}

SimGridWorld::Link* SimGridWorld::link(const std::string& name) {
  Link*& link = links_[name];
  if (link == nullptr) link = simgrid_version::add_link(*zone_, '/' + name, {1})->seal();
  return link;
}

SimGridWorld::Link* SimGridWorld::fat_pipe(const std::string& name) {
  const std::string unique = "fat pipe/" + name;
  Link*& link = links_[unique];
  if (link != nullptr) return link;
  link = simgrid_version::add_link(*zone_, unique, {1})->set_sharing_policy(Link::SharingPolicy::FATPIPE)->seal();
  return link;
}

SimGridWorld::Link* SimGridWorld::cell(const std::string& name, const std::vector<double>& rates) {
  Link*& link = cells_[{name, rates}];
  if (link != nullptr) return link;
  const std::string unique = std::to_string(cells_.size()) + '/' + name;
  link = simgrid_version::add_link(*simgrid_version::make_wifi_zone(*zone_, unique), unique, rates)->seal();
  return link;
}

void SimGridWorld::set_acknowledgements(bool are_sent) { s4u::Engine::set_config("network/crosstraffic", are_sent); }

/// The solver takes the weights off a link one by one, and aborts if rounding leaves more than the precision. It also
/// overlooks weights below the precision, so that is kept near what rounding can leave.
bool SimGridWorld::keep_precision_for(double usage, std::size_t terms, double lightest) {
  const double steps = std::max(64.0, static_cast<double>(terms));
  const double least = usage * steps * std::numeric_limits<double>::epsilon();
  constexpr double usual = 1e-12;
  const double most = std::min(lightest / 2, 32 * std::max(usual, least));
  if (least <= work_precision_ && work_precision_ <= most) return true;
  if (least > most) return false;
  work_precision_ = std::min(most, std::max(usual, 2 * least));
  s4u::Engine::set_config(simgrid_version::work_precision, work_precision_);
  return true;
}

SimGridWorld::Action* SimGridWorld::communicate(const Way& way) {
  zone_->expect(way);
  return take_over(*network_, s4u::Comm::sendto_async(way.sender, way.receiver, 1));
}

SimGridWorld::Action* SimGridWorld::execute(Host* host) {
  const s4u::ExecPtr execution = s4u::Exec::init()->set_flops_amount(1)->set_host(host);
  execution->start();
  return take_over(*processors_, execution);
}

SimGridWorld::Action* SimGridWorld::take_over(Model& model, s4u::ActivityPtr activity) {
  constexpr std::size_t most_activities = 256;
  Action& action = model.get_started_action_set()->back();
  action.ref();
  action.set_activity(nullptr);
  action.set_sharing_penalty(0);
  action.set_remains(0);
  stand_ins_.push_back(std::make_unique<StandIn>(model, std::move(activity)));
  if (stand_ins_.size() == most_activities) step_to(clock());
  return &action;
}

void SimGridWorld::drop(Action* action) {
  action->set_sharing_penalty(0);  // its activity may still hold it
  action->unref();
}

double SimGridWorld::solve() {
  network_->next_occurring_event(clock());
  processors_->next_occurring_event(clock());
  const bool has_ended = !network_->get_finished_action_set()->empty();
  return has_ended ? clock() : next_end();
}

double SimGridWorld::next_end() {
  double date = infinity;
  for (Model* model : {network_, processors_}) {
    if (!model->get_action_heap().empty()) date = std::min(date, model->get_action_heap().top_date());
  }
  return date;
}

void SimGridWorld::step_to(double date) {
  // An action ends only if its date equals the clock within the precision. If that is finer than a step of the clock,
  // one action misses its date and none ever ends again.
  const double needed = std::max(1e-12, 4 * std::numeric_limits<double>::epsilon() * std::max(date, clock()));
  if (needed > time_precision_) {
    time_precision_ = 1.5 * needed;
    s4u::Engine::set_config(simgrid_version::time_precision, time_precision_);
  }
  engine_->run_until(std::max(date, clock()));
  stand_ins_.clear();
}

void SimGridWorld::collect_ended() {
  for (Model* model : {network_, processors_}) {
    while (Action* action = model->extract_done_action()) ended_.push_back(action);
  }
}

}  // namespace kumosim
