#include "engine/resources/simgrid/solver.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "engine/resources/simgrid/parts.hpp"

namespace kumosim {

class SimGridSolver::State {
public:
  State(const Platform& platform, const Links& links, Agenda& agenda)
      : agenda_(agenda), world_(SimGridWorld::get()), parts_(platform, links) {
    SimGridWorld::set_acknowledgements(platform.network == Network::tcp);
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    for (const auto& [action, work] : running_) SimGridWorld::drop(action);
    world_.step_to(0);
  }

  Work add_flow(std::span<const ChannelId> there, std::span<const ChannelId> back, const Call& ended) {
    constexpr double more_than_any_bound = 1e30;
    catch_up();
    const SimGridWorld::Way& way = parts_.way(there, back);
    if (way.there.empty()) return add_private_flow(there[0], "stream", more_than_any_bound, ended);
    return add({ended, world_.communicate(way), SimGridParts::bytes_a_unit, parts_.usage_of_way()});
  }

  Work add_private_flow(ChannelId channel, const char* kind, double rate, const Call& ended) {
    catch_up();
    const SimGridWorld::Way& way = parts_.private_way(channel, kind, rate);
    Entry entry{ended, world_.communicate(way), SimGridParts::bytes_a_unit, {}};
    entry.channel = channel;
    entry.own_link = way.there[0];
    return add(entry);
  }

  Work add_run(DeviceId device, const void* seat, const Call& ended) {
    catch_up();
    Entry entry{ended, world_.execute(seat != nullptr ? parts_.host_of(device, seat) : parts_.host_of(device)), 1, {}};
    entry.device = device;
    entry.seat = seat;
    return add(entry);
  }

  void set(Work work, const Pace& pace, double left) {
    // Sums of weights stay far below 1, as the solver compares them with the same precision as parts of a bandwidth.
    constexpr double weight_scale = 0x1p-12;
    catch_up();
    Entry& entry = entries_[work];
    if (entry.action == nullptr) return;
    const double weight = pace.factor > 0 ? pace.weight * weight_scale : 0;
    weigh(entry, weight);
    entry.action->set_last_update();
    entry.action->set_last_value(0);
    entry.action->set_remains(left);
    entry.action->set_rate_factor(pace.factor * entry.unit);
    entry.action->set_sharing_penalty(weight > 0 ? 1 / weight : 0);
    // This comes last, as it alone has SimGrid 3.32 look at all of the action's links again.
    entry.action->set_bound(pace.bound == infinity ? -1 : pace.bound / entry.unit);
  }

  void remove(Work work) {
    catch_up();
    Entry& entry = entries_[work];
    if (entry.action != nullptr) stop(entry);
    if (entry.own_link != nullptr) parts_.give_back(entry.channel, entry.own_link);
    if (entry.seat != nullptr) parts_.give_back(entry.device, entry.seat);
    unused_.push_back(work);
  }

  double left(Work work) {
    catch_up();
    const SimGridWorld::Action* action = entries_[work].action;
    if (action == nullptr) return 0;
    const double since_update = action->get_last_value() * (SimGridWorld::clock() - action->get_last_update());
    return std::max(0.0, action->get_remains_no_update() - since_update);
  }

  [[nodiscard]] bool has_ended(Work work) const { return entries_[work].action == nullptr; }
  [[nodiscard]] double last_rate(Work work) const { return entries_[work].last_rate; }

private:
  struct Entry {
    Call ended;
    SimGridWorld::Action* action;  // null once it has ended
    double unit;                   // of its share in SimGrid
    SimGridParts::Usage usage;
    double weight = 0;
    double last_rate = 0;
    // What it has borrowed.
    ChannelId channel{};
    SimGridWorld::Link* own_link = nullptr;
    DeviceId device{};
    const void* seat = nullptr;
  };

  Work add(const Entry& entry) {
    if (unused_.empty()) {
      unused_.emplace_back(entries_.size());
      entries_.push_back(entry);
    }
    const Work work = unused_.back();
    unused_.pop_back();
    entries_[work] = entry;
    running_.emplace(entry.action, work);
    report_ended();  // starting it may have taken a step
    return work;
  }

  void weigh(Entry& entry, double weight) {
    moving_ += static_cast<std::size_t>(static_cast<int>(weight > 0) - static_cast<int>(entry.weight > 0));
    usage_ = moving_ == 0 ? 0 : usage_ + (weight - entry.weight) * entry.usage.most;
    entry.weight = weight;
    if (weight > 0) lightest_ = std::min(lightest_, weight * entry.usage.least);
    if (moving_ > 0 && !keep_precision()) refresh_weights();
  }

  bool keep_precision() { return world_.keep_precision_for(usage_, moving_, lightest_); }

  /// The lightest may have ended, and the sum keeps the rounding of heavy ones that have.
  void refresh_weights() {
    usage_ = 0;
    lightest_ = infinity;
    for (const Entry& entry : entries_) {
      usage_ += entry.weight * entry.usage.most;
      if (entry.weight > 0) lightest_ = std::min(lightest_, entry.weight * entry.usage.least);
    }
    if (keep_precision()) return;
    throw InputError({},
                     "the routes of transfers under way differ too much in latency and bandwidth for SimGrid to "
                     "weigh them against each other; use simulation.network: fair");
  }

  void stop(Entry& entry) {
    weigh(entry, 0);
    running_.erase(entry.action);
    SimGridWorld::drop(entry.action);
    entry.action = nullptr;
  }

  void report_ended() {
    for (SimGridWorld::Action* action : world_.take_ended()) {
      Entry& entry = entries_[running_.at(action)];
      entry.last_rate = action->get_rate();
      stop(entry);
      entry.ended();
    }
  }

  /// SimGrid's clock stands still while it has no work, which keeps it small and so precise.
  void catch_up() {
    if (agenda_.is_pending(planning_) && caught_up_at_ == agenda_.now()) return;
    caught_up_at_ = agenda_.now();
    if (moving_ == 0) offset_ = SimGridWorld::clock() - agenda_.now();
    const double date = agenda_.now() + offset_;
    if (SimGridWorld::clock() < date) world_.step_to(date);
    report_ended();
    agenda_.once(planning_, Phase::last, Call::to<&State::plan>(this));
  }

  void plan() {
    agenda_.cancel(ending_);
    next_end_ = world_.solve();
    if (next_end_ == infinity && moving_ > 0) throw std::logic_error("SimGrid has work that would never end");
    ending_ = agenda_.at(next_end_ - offset_, Phase::simgrid, Call::to<&State::end_what_is_due>(this));
  }

  /// What has ended keeps its share until all of the instant has, so that the shares are found anew only once.
  void end_what_is_due() {
    do {
      world_.step_to(next_end_);
      next_end_ = world_.next_end();
    } while (!is_before(agenda_.now(), next_end_ - offset_));
    caught_up_at_ = agenda_.now();
    report_ended();
    agenda_.put_in_turn();
    agenda_.once(planning_, Phase::last, Call::to<&State::plan>(this));
  }

  Agenda& agenda_;
  SimGridWorld& world_;
  SimGridParts parts_;
  std::vector<Entry> entries_;
  std::vector<Work> unused_;
  std::unordered_map<SimGridWorld::Action*, Work> running_;
  std::size_t moving_ = 0;
  double usage_ = 0;
  double lightest_ = infinity;  // no weight on a link or host is below it
  double offset_ = 0;           // of SimGrid's clock from the agenda's
  double caught_up_at_ = -1;
  double next_end_ = 0;
  Agenda::Handle ending_;
  Agenda::Handle planning_;
};

SimGridSolver::SimGridSolver(const Platform& platform, const Links& links, Agenda& agenda)
    : platform_(platform), links_(links), agenda_(agenda) {}

SimGridSolver::~SimGridSolver() = default;

SimGridSolver::State& SimGridSolver::state() {
  if (!state_) state_ = std::make_unique<State>(platform_, links_, agenda_);
  return *state_;
}

SimGridSolver::Work SimGridSolver::add_flow(std::span<const ChannelId> there, std::span<const ChannelId> back,
                                            const Call& ended) {
  return state().add_flow(there, back, ended);
}

SimGridSolver::Work SimGridSolver::add_reserved_flow(ChannelId channel, double rate, bool is_circuit,
                                                     const Call& ended) {
  return state().add_private_flow(channel, is_circuit ? "circuit" : "reserved", rate, ended);
}

SimGridSolver::Work SimGridSolver::add_run(DeviceId device, const void* seat, const Call& ended) {
  return state().add_run(device, seat, ended);
}

void SimGridSolver::set(Work work, const Pace& pace, double left) { state_->set(work, pace, left); }
void SimGridSolver::remove(Work work) { state_->remove(work); }
double SimGridSolver::left(Work work) { return state_->left(work); }
bool SimGridSolver::has_ended(Work work) const { return state_->has_ended(work); }
double SimGridSolver::last_rate(Work work) const { return state_->last_rate(work); }

}  // namespace kumosim
