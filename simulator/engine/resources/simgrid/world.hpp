#pragma once

#include <map>
#include <memory>
#include <simgrid/kernel/resource/Model.hpp>
#include <unordered_map>

#include "engine/resources/simgrid/versions.hpp"

namespace kumosim {

/// SimGrid's engine, of which a process can have one, with a clock that never resets. Runs take turns on it, and reuse
/// the hosts and links that have their names.
///
/// There are no actors. Work is started as a communication or an execution, and from then on steered through its
/// action, whose weight, bound and amount can be changed while it runs.
class SimGridWorld {
public:
  using Host = simgrid::s4u::Host;
  using Link = simgrid::s4u::Link;
  using Action = simgrid::kernel::resource::Action;
  /// Wi-Fi cells stand first or last. A link that stands n times gives the action n times its rate.
  struct Way {
    Host* sender = nullptr;
    Host* receiver = nullptr;
    std::vector<Link*> there;
    std::vector<Link*> back;
  };

  /// Starts the engine when it is first asked for.
  static SimGridWorld& get();
  static bool is_started() { return simgrid::s4u::Engine::has_instance(); }

  /// Its speed is 1.
  Host* host(const std::string& name);
  Link* link(const std::string& name);
  Link* fat_pipe(const std::string& name);
  /// The rates of a cell's stations are fixed, so other rates make another link.
  Link* cell(const std::string& name, const std::vector<double>& rates);

  /// Whether communications take a share of the way back.
  static void set_acknowledgements(bool are_sent);
  /// `usage` bounds the sum of all actions' weights on any one link or host, and `terms` the summands. Returns false if
  /// the solver would overlook the `lightest` of them.
  bool keep_precision_for(double usage, std::size_t terms, double lightest);

  /// The action has no weight and no amount yet, and so stands still. It lives until it is dropped.
  Action* communicate(const Way& way);
  Action* execute(Host* host);
  static void drop(Action* action);

  static double clock() { return simgrid::s4u::Engine::get_clock(); }
  /// Shares the hosts and links anew if something has changed, and returns when the next action ends.
  double solve();
  /// The same date by the shares as they were last found.
  double next_end();
  /// Never to beyond the next end.
  void step_to(double date);
  /// Those that have ended since the last call.
  std::vector<Action*> take_ended() { return std::exchange(ended_, {}); }

private:
  class Zone;
  class StandIn;
  using Model = simgrid::kernel::resource::Model;

  SimGridWorld();
  Action* take_over(Model& model, simgrid::s4u::ActivityPtr activity);
  void collect_ended();

  simgrid::s4u::Engine* engine_;
  Zone* zone_;
  Model* network_ = nullptr;
  Model* processors_ = nullptr;
  double time_precision_ = 0;
  double work_precision_ = 0;
  std::unordered_map<std::string, Host*> hosts_;
  std::unordered_map<std::string, Link*> links_;
  std::map<std::pair<std::string, std::vector<double>>, Link*> cells_;
  std::vector<std::unique_ptr<Action>> stand_ins_;
  std::vector<Action*> ended_;
};

}  // namespace kumosim
