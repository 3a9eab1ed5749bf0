#include "model/step_graph.hpp"

#include <algorithm>
#include <list>
#include <queue>

#include "core/instants.hpp"

namespace kumosim {

/// Goes through the ends of the steps in order of time.
class StepGraph::Sweep {
public:
  explicit Sweep(const StepGraph& graph)
      : steps_(graph.steps_), parts_(graph.parts), states_(steps_.size()), users_(parts_.size()) {
    for (Time step = 1; step < steps_.size(); ++step) {
      states_[steps_[step].first].next.push_back(step);
      states_[steps_[step].second].next.push_back(step);
    }
    timers_.emplace(0, start);
  }

  std::optional<End> run(Time last) {
    constexpr std::size_t most_effort = 2'000'000;
    constexpr std::size_t most_for_an_estimate = 100'000;
    while (effort_ < (is_exact_ ? most_effort : most_for_an_estimate)) {
      end_due_steps();
      admit();
      if (timers_.empty() && running_.empty()) return End{states_[last].end, is_exact_};
      if (has_changed_) share();
      advance();
    }
    return {};
  }

private:
  struct State {
    SmallVector<Time, 2> next;
    std::uint32_t awaited = 2;
    double begin = 0;
    double end = 0;
  };
  struct Running {
    Time step;
    double left;
    double speed;
  };
  struct User {
    Running* running;
    double cost;
  };
  using Timer = std::pair<double, Time>;

  [[nodiscard]] const Work& work_of(Time step) const { return *steps_[step].work; }

  void end_due_steps() {
    while (!timers_.empty() && !is_before(now_, timers_.top().first)) {
      const Time step = timers_.top().second;
      timers_.pop();
      states_[step].end = now_;
      for (const Time next : states_[step].next) {
        --states_[next].awaited;
        if (states_[next].awaited == 0) begin(next);
      }
    }
  }

  void begin(Time id) {
    const Step& step = steps_[id];
    states_[id].begin = now_;
    if (step.work != nullptr) return waiting_.push_back(id);
    is_exact_ &= step.rounds == 0;
    timers_.emplace(now_ + step.seconds + step.rounds * (now_ - states_[step.first].end), id);
  }

  void admit() {
    SmallVector<std::uint32_t, 4> full;
    effort_ += waiting_.size();
    for (auto next = waiting_.begin(); next != waiting_.end();) {
      const Work& work = work_of(*next);
      const std::uint32_t part = work.uses[0].part;
      const bool is_behind_others = std::ranges::count(full, part) > 0;
      if (is_behind_others || work.room > parts_[part].room) {
        if (!is_behind_others) full.push_back(part);
        note_bottleneck(part);
        is_exact_ &= !is_tied(*next);
        ++next;
        continue;
      }
      parts_[part].room -= work.room;
      running_.push_back({*next, work.amount, work.speed});
      has_changed_ = true;
      next = waiting_.erase(next);
    }
  }

  /// Whether work of another kind has come to its part in this instant too.
  bool is_tied(Time step) {
    if (states_[step].begin != now_ || !is_exact_) return false;
    const Work& work = work_of(step);
    const auto is_rival = [&](Time other) {
      const Work& rival = work_of(other);
      return states_[other].begin == now_ && rival.uses[0].part == work.uses[0].part && rival.kind != work.kind;
    };
    effort_ += waiting_.size() + running_.size();
    return std::ranges::any_of(waiting_, is_rival) || std::ranges::any_of(running_, is_rival, &Running::step);
  }

  void note_bottleneck(std::uint32_t part) {
    is_exact_ &= bottleneck_.value_or(part) == part;
    bottleneck_ = part;
  }

  /// The one speed at which a part holds its users, but for those that are slower anyway. Infinite if it holds none.
  double level_of(std::uint32_t part) {
    std::vector<User>& users = users_[part];
    double capacity = parts_[part].capacity;
    double cost = 0;
    double wanted = 0;
    for (const User& user : users) {
      cost += user.cost;
      wanted += user.cost * user.running->speed;
    }
    if (wanted <= capacity * (1 + 1e-9)) return infinity;
    std::ranges::sort(users, {}, [](const User& user) { return user.running->speed; });
    for (std::size_t i = 0; i + 1 < users.size() && users[i].running->speed * cost < capacity; ++i) {
      capacity -= users[i].cost * users[i].running->speed;
      cost -= users[i].cost;
    }
    return capacity / cost;
  }

  /// Each part holds its users back once, the tightest first. That is exact for one bottleneck.
  void share() {
    std::vector<std::pair<double, std::uint32_t>> used;
    for (Running& running : running_) {
      running.speed = work_of(running.step).speed;
      for (const Work::Use& use : work_of(running.step).uses) {
        if (users_[use.part].empty()) used.emplace_back(0, use.part);
        users_[use.part].push_back({&running, use.cost});
        ++effort_;
      }
    }
    for (auto& [level, part] : used) level = level_of(part);
    std::ranges::sort(used);
    for (const auto& [first_level, part] : used) {
      const double level = first_level == infinity ? infinity : level_of(part);
      const double slowdown = 1 + parts_[part].slowdown * static_cast<double>(users_[part].size() - 1);
      if (level != infinity && users_[part].size() > 1) note_bottleneck(part);
      for (const User& user : users_[part]) user.running->speed = std::min(user.running->speed, level) / slowdown;
      users_[part].clear();
    }
    has_changed_ = false;
  }

  void advance() {
    double next = timers_.empty() ? infinity : timers_.top().first;
    for (const Running& running : running_) next = std::min(next, now_ + running.left / running.speed);
    effort_ += running_.size() + 1;
    for (Running& running : running_) {
      const bool goes_on = is_before(next, now_ + running.left / running.speed);
      running.left -= running.speed * (next - now_);
      if (goes_on) continue;
      running.left = -infinity;
      const Work& work = work_of(running.step);
      parts_[work.uses[0].part].room += work.room;
      timers_.emplace(next, running.step);
      has_changed_ = true;
    }
    std::erase_if(running_, [](const Running& running) { return running.left == -infinity; });
    now_ = next;
  }

  const std::vector<Step>& steps_;
  std::vector<Part> parts_;
  std::vector<State> states_;
  std::vector<std::vector<User>> users_;
  std::priority_queue<Timer, std::vector<Timer>, std::greater<>> timers_;
  std::list<Time> waiting_;
  std::vector<Running> running_;
  std::optional<std::uint32_t> bottleneck_;
  double now_ = 0;
  std::size_t effort_ = 0;
  bool has_changed_ = false;
  bool is_exact_ = true;
};

StepGraph::Time StepGraph::add(const Step& step) {
  steps_.push_back(step);
  return static_cast<Time>(steps_.size() - 1);
}

StepGraph::Time StepGraph::later(Time one, Time other) {
  return one == other || one == start || other == start ? std::max(one, other) : add({one, other});
}

StepGraph::Time StepGraph::after(Time begin, double seconds) {
  return seconds > 0 ? add({begin, begin, seconds}) : begin;
}

StepGraph::Time StepGraph::after(Time begin, const Work& work) { return add({begin, begin, 0, 0, &work}); }

StepGraph::Time StepGraph::after_rounds(Time begin, Time end, std::size_t count) {
  return add({begin, end, 0, static_cast<double>(count)});
}

std::optional<StepGraph::End> StepGraph::find(Time last) const { return Sweep(*this).run(last); }

}  // namespace kumosim
