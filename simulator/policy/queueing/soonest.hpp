#pragma once

#include "policy/queueing/calendar.hpp"

namespace kumosim {

/// Finds the times in a calendar at which each task of a request has enough devices for its stay. It can fit at no
/// others, so only these need be tried.
class Soonest {
public:
  /// A request on one node is known not to have fitted before `latest` when the calendar had the version `tried_at`.
  Soonest(const Planner& planner, const Calendar& calendar, const Request& request, double latest,
          std::size_t tried_at);

  /// The first such time from then on, or `latest`.
  double from(double time);

private:
  /// A device or a lot, with what one part of a task takes of it and how many it can hold.
  struct Holder {
    Claims amounts;
    Amount most;
    double stay;
  };
  struct Demanded {
    Amount parts;
    std::vector<Holder> holders;
  };
  /// The tasks, on one node or on all.
  using Way = std::vector<Demanded>;

  void add_holder(const Task& task, DeviceId device, const Lot* lot, Demanded& demanded) const;
  [[nodiscard]] Way way_on(NodeId node) const;
  [[nodiscard]] Way way_anywhere(const Router::Sites& sites) const;
  double for_task(const Demanded& demanded, double time, double latest);
  double for_way(const Way& way, double time, double latest);

  const Platform& platform_;
  const Calendar& calendar_;
  const Request& request_;
  const Application& application_;
  double latest_;
  std::size_t tried_at_;
  std::vector<Way> ways_;
  std::vector<std::pair<double, Amount>> chances_;  // from when there is room for so many more parts
};

}  // namespace kumosim
