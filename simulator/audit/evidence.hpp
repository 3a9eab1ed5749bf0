#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <vector>

#include "model/deployment.hpp"
#include "policy/scenario.hpp"

namespace kumosim::audit {

/// The laws of docs/model.md, by their numbers there.
enum class Law : std::uint8_t {
  no_free_work = 1,
  everything_ends_once,
  cancelled_holds_nothing,
  failures_harm_only_users,
  nothing_paid_twice,
  one_window,
  one_order,
  prediction_is_measurement,
  claims_are_true = 10
};

class Breach : public std::logic_error {
public:
  Breach(Law broken, double time, const std::string& what);

  Law law;
};

/// The area under a level, between two times.
class Area {
public:
  Area() = default;
  Area(double from, double to) : since_(from), to_(to) {}

  [[nodiscard]] double level() const { return level_; }
  [[nodiscard]] double until(double time) const {
    const double end = std::min(time, to_);
    return end > since_ ? area_ + level_ * (end - since_) : area_;
  }
  void set(double time, double level) {
    area_ = until(time);
    since_ = std::max(since_, time);
    level_ = level;
  }

private:
  double since_ = 0;
  double to_ = infinity;
  double level_ = 0;
  double area_ = 0;
};

/// What several checks need to know of the run so far. It is gathered from events alone.
struct Evidence {
  explicit Evidence(const Scenario& audited);

  [[nodiscard]] Area over_window() const { return {scenario.settings.warm_up, scenario.settings.duration}; }
  /// How far rounding may have moved a time.
  [[nodiscard]] double time_slack() const { return 8e-9 * std::min(now, 1.0) + 1e-13 * now; }

  /// Whether a failed part is this place or holds it.
  [[nodiscard]] bool is_down(const Place& place) const;
  [[nodiscard]] bool is_down(DeviceId device) const { return is_down(platform.place_of(device)); }
  /// Whether the link has failed, or what it ends at.
  [[nodiscard]] bool is_down(LinkId link) const;
  [[nodiscard]] bool is_down(const Route& route) const;

  /// Throws Breach unless it holds.
  template <class... Values>
  void require(bool holds, Law law, fmt::format_string<Values...> otherwise, Values&&... values) const {
    if (!holds) throw Breach(law, now, fmt::format(otherwise, std::forward<Values>(values)...));
  }
  /// Likewise, unless the two agree to seven digits or within `slack`, or neither is a number.
  void require_same(std::string_view what, double reported, double found, Law law, double slack = 0) const;

  const Scenario& scenario;
  const Platform& platform;
  double now = 0;
  std::vector<Part> failed;
  double last_recovery = -infinity;
  /// By resource, what deployments hold: without the targets of moves, where nothing may run yet.
  std::vector<Amount> in_service;
  /// By request, invocations that have arrived and not ended.
  std::vector<std::size_t> unfinished;
  /// By request; null until it is placed.
  std::vector<const Deployment*> deployments;
};

}  // namespace kumosim::audit
