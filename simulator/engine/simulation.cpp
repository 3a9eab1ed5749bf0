#include "engine/simulation.hpp"

#include <fmt/format.h>

#include "core/limits.hpp"
#include "engine/control/admission.hpp"
#include "engine/control/failures.hpp"
#include "engine/control/mobility.hpp"
#include "engine/control/reconciler.hpp"

namespace kumosim {
namespace {

class RealLoad final : public LoadView {
public:
  RealLoad(const DeviceModel& devices, const NetworkModel& network) : devices_(devices), network_(network) {}

  [[nodiscard]] DeviceLoad of(DeviceId device) const override { return devices_.load_of(device); }
  [[nodiscard]] ChannelLoad of(ChannelId channel) const override { return network_.load_of(channel); }

private:
  const DeviceModel& devices_;
  const NetworkModel& network_;
};

/// Builds the parts from the bottom up, each on those before it, and takes the run from its warm-up to its end.
class Simulation {
public:
  Simulation(const Scenario& scenario, Observer& observer)
      : scenario_(scenario),
        observer_(observer),
        sample_every_(observer.wishes().sample_every),
        health_(scenario.platform),
        planner_(scenario.platform, scenario.workload, health_, scenario.policies.for_planner()),
        empty_(scenario),
        network_(scenario.platform, agenda_, observer, scenario.settings.shortcuts),
        devices_(scenario.platform, agenda_, scenario.settings.shortcuts ? nullptr : &network_.simgrid(), observer),
        load_(devices_, network_),
        ground_{scenario, health_, planner_, window_, agenda_, devices_, network_, load_, observer},
        serving_(ground_),
        cluster_(ground_, serving_),
        control_{scenario, window_, agenda_, cluster_, outcome_},
        migrations_(control_, network_),
        reconciler_(control_, serving_, empty_.planner(), migrations_),
        rounds_(control_, migrations_, observer.wishes().lp_folder),
        stays_(control_, migrations_, devices_, observer),
        backlog_(control_, stays_),
        admission_(control_, empty_, migrations_, rounds_, stays_, backlog_, observer),
        failures_(control_, health_, migrations_, observer),
        mobility_(control_, migrations_) {}

  Outcome run() {
    const SimulationSettings& settings = scenario_.settings;
    agenda_.in_background(settings.warm_up, Phase::window, Call::to<&Simulation::open_window>(this));
    agenda_.at(settings.duration, Phase::window, Call::to<&Simulation::close_window>(this));
    plan_sample();
    run_agenda();
    outlast_waits();
    if (window_ != Window::over) close_window();
    if (sample_every_ > 0) observer_.sampled(agenda_.now(), usage());
    serving_.give_up();
    migrations_.call_off_all();
    stays_.give_up();
    outcome_.end = agenda_.now();
    outcome_.simgrid_flows = network_.simgrid_flows();
    outcome_.simgrid_runs = devices_.simgrid_runs();
    outcome_.deployments = cluster_.take_deployments();
    check_requests();
    take_back_late_departures();
    return std::move(outcome_);
  }

private:
  void run_agenda() {
    agenda_.run([this] { observer_.progressed(agenda_.now(), admission_.arrived()); });
  }

  /// What is left may only need a repair, or a trace to rise. Where something is always broken, it gives up in the end.
  void outlast_waits() {
    constexpr std::size_t most_fruitless_recoveries = 1000;
    const auto progress = [&] { return std::pair(backlog_.size(), serving_.completed()); };
    std::size_t fruitless = 0;
    while (true) {
      const bool needs_repair = backlog_.size() > 0 || serving_.awaits_repair() || stays_.has_stalled_job();
      const bool may_wait = needs_repair && fruitless < most_fruitless_recoveries;
      const double recovery = may_wait ? failures_.next_recovery() : infinity;
      const double change = network_.is_stalled() ? network_.next_change() : infinity;
      if (std::min(recovery, change) == infinity) return;
      const auto before = progress();
      agenda_.prolong(std::min(recovery, change));
      run_agenda();
      if (progress() != before) {
        fruitless = 0;
      } else if (recovery <= change) {
        ++fruitless;
      }
    }
  }

  Usage usage() {
    Usage measured;
    devices_.measure(measured);
    network_.measure(measured);
    failures_.measure(measured);
    return measured;
  }

  void open_window() {
    window_ = Window::open;
    if (agenda_.now() > 0) at_warm_up_ = usage();
    observer_.window_opened(agenda_.now());
  }

  void close_window() {
    const SimulationSettings& settings = scenario_.settings;
    if (window_ == Window::warming_up) open_window();  // the run has ended within its warm-up
    window_ = Window::over;
    outcome_.window_end = settings.duration != infinity ? settings.duration : agenda_.now();
    outcome_.usage = usage();
    outcome_.usage.subtract(at_warm_up_);
    observer_.window_closed(agenda_.now());
    backlog_.close();
    admission_.close();
  }

  void plan_sample() {
    if (sample_every_ == 0) return;
    ++samples_;
    const double time = sample_every_ * static_cast<double>(samples_);
    agenda_.in_background(time, Phase::last, Call::to<&Simulation::sample>(this));
  }

  void sample() {
    if (samples_ > limits::timed_events) {
      throw InputError(
          {}, fmt::format("the run has more than the limit of {} samples; raise sample_every", limits::timed_events));
    }
    observer_.sampled(agenda_.now(), usage());
    plan_sample();
  }

  void check_requests() const {
    for (const Deployment& deployment : outcome_.deployments) {
      const bool was_placed = outcome_.requests[deployment.request.id].placed_at != infinity;
      const bool has_run = deployment.status == Status::running || deployment.status == Status::departed ||
                           deployment.status == Status::lost;
      if (was_placed ? has_run : deployment.status == Status::rejected) continue;
      throw lost_track_of(fmt::format("request {}", std::size_t{deployment.request.id}));
    }
  }

  /// Those that stayed past the duration only to finish their work were still there when the window closed.
  void take_back_late_departures() {
    for (Deployment& deployment : outcome_.deployments) {
      RequestOutcome& outcome = outcome_.requests[deployment.request.id];
      if (outcome.ended_at == infinity || !is_before(outcome_.window_end, outcome.ended_at)) continue;
      if (deployment.status == Status::departed) {
        deployment.status = Status::running;
        for (ReplicaStatus& replica : deployment.replicas) replica.state = ReplicaStatus::State::running;
        outcome.ended_at = infinity;
      } else {
        outcome.ended_at = outcome_.window_end;
      }
    }
  }

  const Scenario& scenario_;
  Observer& observer_;
  double sample_every_;
  std::size_t samples_ = 0;
  Window window_ = Window::warming_up;
  Outcome outcome_;
  Usage at_warm_up_;
  Agenda agenda_;
  Health health_;
  Planner planner_;
  EmptyPlatform empty_;
  NetworkModel network_;
  DeviceModel devices_;
  RealLoad load_;
  Ground ground_;
  Serving serving_;
  Cluster cluster_;
  ControlContext control_;
  Migrations migrations_;
  Reconciler reconciler_;
  Rounds rounds_;
  Stays stays_;
  Backlog backlog_;
  Admission admission_;
  Failures failures_;
  Mobility mobility_;
};

}  // namespace

Outcome simulate(Scenario& scenario, Observer& observer) {
  choose_slot_counts(scenario);
  Outcome outcome = std::make_unique<Simulation>(scenario, observer)->run();
  scenario.policies.placement->finish();
  scenario.policies.reconfiguration->finish();
  return outcome;
}

}  // namespace kumosim
