#include "engine/simulation.hpp"

#include <fmt/format.h>

#include "core/limits.hpp"
#include "engine/control/repairs.hpp"

namespace kumosim {
namespace {

/// Wires the two planes together.
class Simulation {
public:
  Simulation(const Scenario& scenario, Observer& observer)
      : scenario_(scenario),
        observer_(observer),
        sample_every_(observer.wishes().sample_every),
        health_(scenario.platform),
        planner_(scenario.platform, scenario.workload, health_, scenario.policies.for_planner()),
        network_(scenario.platform, health_, agenda_, scenario.settings.shortcuts,
                 sample_every_ > 0 || scenario.settings.warm_up > 0),
        processors_(scenario.platform, health_, agenda_),
        context_{scenario.platform, health_, planner_.router(), agenda_, network_, processors_, observer},
        services_(scenario, context_, [this](RequestId id) { admission_.leave_soon(id); }),
        cluster_(scenario, planner_, context_, services_, outcome_),
        migrations_(scenario, context_, cluster_, services_, outcome_,
                    {[this] { room_freed(); }, [this](RequestId id) { repairs_.stranded(id); }}),
        rounds_(scenario, context_, cluster_, migrations_, outcome_),
        admission_(scenario, agenda_, cluster_, migrations_, rounds_,
                   {[this] { room_freed(); }, [this](RequestId id) { repairs_.watch(id); }}, outcome_),
        repairs_(
            scenario, context_, health_, cluster_, services_, migrations_, rounds_, [this] { room_freed(); },
            outcome_) {}

  Outcome run() {
    const SimulationSettings& settings = scenario_.settings;
    if (settings.duration != infinity) {
      agenda_.hold();
      agenda_.at(settings.duration, Call::to<&Agenda::release>(&agenda_));
    }
    if (settings.warm_up > 0) agenda_.at(settings.warm_up, Call::to<&Simulation::warm_up>(this));
    if (sample_every_ > 0) agenda_.at(sample_every_, Call::to<&Simulation::sample>(this, 1));
    const auto report = [this] { observer_.progressed(agenda_.now(), admission_.arrived()); };
    agenda_.run(report);
    if (settings.duration == infinity) outlast_failures(report);
    admission_.close();
    repairs_.close();
    cluster_.settle_accounts();
    const Usage at_end = usage();
    if (sample_every_ > 0) observer_.sampled(agenda_.now(), at_end);
    outcome_.end = agenda_.now();
    outcome_.usage = at_end.since(agenda_.now() < settings.warm_up ? at_end : at_warm_up_);
    outcome_.retries = services_.retries();
    outcome_.simgrid_flows = network_.simgrid_flows();
    return std::move(outcome_);
  }

private:
  /// Requests and clients that wait may only need a repair. Where something is always broken, they give up in the end.
  void outlast_failures(const std::function<void()>& report) {
    constexpr std::size_t most_fruitless_recoveries = 1000;
    const auto progress = [&] { return std::pair(admission_.waiting(), services_.completed()); };
    for (std::size_t fruitless = 0; fruitless < most_fruitless_recoveries;) {
      const auto before = progress();
      if ((admission_.waiting() == 0 && !services_.has_idle_clients()) || !repairs_.await_recovery()) return;
      agenda_.run(report);
      fruitless = progress() == before ? fruitless + 1 : 0;
    }
  }

  /// Deployments that are down come before requests that wait.
  void room_freed() {
    repairs_.retry_soon();
    admission_.room_freed();
  }

  Usage usage() {
    Usage measured;
    processors_.measure(measured);
    measured.channel_bytes = network_.carried();
    return measured;
  }

  void warm_up() { at_warm_up_ = usage(); }

  void sample(std::uint64_t number) {
    if (number > limits::timed_events)
      throw InputError(
          {}, fmt::format("the run has more than the limit of {} samples; raise sample_every", limits::timed_events));
    observer_.sampled(agenda_.now(), usage());
    agenda_.at(sample_every_ * static_cast<double>(number + 1), Call::to<&Simulation::sample>(this, number + 1));
  }

  const Scenario& scenario_;
  Observer& observer_;
  double sample_every_;
  Outcome outcome_;
  Usage at_warm_up_;
  Agenda agenda_;
  Health health_;
  Planner planner_;
  Network network_;
  Processors processors_;
  Execution::Context context_;
  Services services_;
  Cluster cluster_;
  Migrations migrations_;
  Rounds rounds_;
  Admission admission_;
  Repairs repairs_;
};

}  // namespace

Outcome simulate(Scenario& scenario, Observer& observer) {
  choose_slot_counts(scenario);
  return std::make_unique<Simulation>(scenario, observer)->run();
}

}  // namespace kumosim
