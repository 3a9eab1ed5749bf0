#pragma once

#include <deque>

#include "policy/planner.hpp"

namespace kumosim {

/// A way to run one task: a site, a variant, and the devices among which the mapping policy chooses.
struct TaskOption {
  Router::Reachable site;
  std::uint32_t variant = 0;
  SmallVector<PoolId, 2> pools;  ///< in the order in which they are filled
  bool is_mix = false;           ///< of unlike pools, for a task with several parts
  bool has_all_pools = false;    ///< of the site that run the variant
  bool has_room = false;         ///< for all its parts, if no other task takes any
  Metrics least;                 ///< that it adds to an invocation and to the price
  double load = 0;               ///< that each part offers to a shared device
};

/// An option for each unit.
using Pick = std::vector<const TaskOption*>;
/// For each unit, the options that it may take.
using Menu = std::vector<std::vector<const TaskOption*>>;

void drop_options_without_room(Menu& menu);
double count_picks(const Menu& menu);
/// The first option of each unit.
Pick first_pick(const Menu& menu);
/// Every pick. There must be few.
std::vector<Pick> all_picks(const Menu& menu);

/// The options that the tasks of one request have.
class Choices {
public:
  /// One task of one replica.
  struct Unit {
    std::size_t replica;
    TaskId task;
  };

  /// What an option stands for: all pools of a site that are equal in what the objective weighs, or just one.
  enum class Grain : std::uint8_t { classes, pools };

  Choices(const Planner& planner, const Request& request, const Ledger& ledger, const Vacancy* vacancy,
          const Objective& objective, Grain grain = Grain::classes);

  [[nodiscard]] const Planner& planner() const { return planner_; }
  [[nodiscard]] const Request& request() const { return request_; }
  [[nodiscard]] const Application& application() const { return application_; }
  [[nodiscard]] const Ledger& ledger() const { return ledger_; }
  /// Replica by replica, in the order of their instances.
  [[nodiscard]] const std::vector<Unit>& units() const { return units_; }
  [[nodiscard]] const Task& task_of(std::size_t unit) const { return application_.graph.tasks[units_[unit].task]; }
  /// Not valid unless the task can be on one node only.
  [[nodiscard]] NodeId node_for(const Task& task) const;
  /// The devices of a pool that the task may use.
  [[nodiscard]] Mapping::Devices devices_for(const Task& task, PoolId pool) const;

  /// With the options that lack room, as are all menus here.
  [[nodiscard]] Menu anywhere() const;
  /// For each site in reach, nearest first: all tasks there, but those that cannot be. They go to the nearest that
  /// suits them.
  [[nodiscard]] std::vector<Menu> site_by_site() const;
  /// The menus that hold all that the application allows.
  [[nodiscard]] std::vector<Menu> menus() const;

  /// Whether each task that follows another has a group of nodes in common with it.
  [[nodiscard]] bool keeps_together(const Pick& pick) const;
  [[nodiscard]] bool share_a_group(const TaskOption& one, const TaskOption& other) const;
  /// Whether the parts of a task could be spread over unlike options, which no pick of single pools does.
  [[nodiscard]] bool omits_mixes() const { return omits_mixes_; }
  /// The unit that this one follows, or itself.
  [[nodiscard]] std::size_t leader_of(std::size_t unit) const;
  /// For each unit the first option that has room, or else the one with most devices; followers go with their leaders.
  [[nodiscard]] Pick plain_pick(const Menu& menu) const;

  /// Has the mapping policy give a pick devices, and connects them. Tasks of `kept` keep their devices if they can.
  /// Limits are not applied.
  std::optional<Obstacle> complete(const Pick& pick, const Ledger& ledger, Placement& placement,
                                   const Placement* kept = nullptr) const;

private:
  [[nodiscard]] const Task& leader_of(const Task& task) const;
  [[nodiscard]] bool allows(const Unit& unit, SiteId site) const;
  void add_options(TaskId id, const Router::Reachable& site, std::uint32_t variant);
  [[nodiscard]] TaskOption option_on(const Task& task, const Router::Reachable& site, std::uint32_t variant,
                                     PoolId pool) const;
  [[nodiscard]] bool are_alike(const Task& task, const TaskOption& one, const TaskOption& other) const;
  [[nodiscard]] std::size_t count_room(const Task& task, const TaskOption& option) const;
  void add_queueing(const Task& task, TaskOption& option) const;
  [[nodiscard]] std::vector<TaskOption> mixes_of(TaskId id, std::vector<TaskOption> classes) const;
  [[nodiscard]] SiteId site_near(const Unit& unit, SiteId main) const;

  const Planner& planner_;
  const Platform& platform_;
  const Request& request_;
  const Application& application_;
  const Ledger& ledger_;
  const Vacancy* vacancy_;
  const Objective& objective_;
  Grain grain_;
  double input_;
  bool omits_mixes_ = false;
  Router::Sites sites_;
  std::vector<Unit> units_;
  std::deque<TaskOption> options_;
  std::vector<std::vector<const TaskOption*>> of_task_;                                    // nearest first
  std::map<std::pair<std::size_t, std::size_t>, std::vector<const TaskOption*>> at_site_;  // by task and site
};

}  // namespace kumosim
