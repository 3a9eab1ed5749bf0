#pragma once

#include <memory>

#include "engine/serving/context.hpp"

namespace kumosim {

class Dispatcher;

/// Makes one deployment's invocations arrive, and counts them until they have ended. No arrival is ever planned past
/// the deployment's lifetime or the duration.
class Clients {
public:
  /// The first arrivals are planned by begin().
  Clients(ServingContext& context, Dispatcher& dispatcher, const Request& request);
  void begin();

  /// No more arrive.
  void stop();
  /// An invocation has ended.
  void answer(const Invocation& invocation, Failure failure);
  /// Whether clients of a closed loop have found the deployment down, and wait for wake().
  [[nodiscard]] bool has_parked() const { return parked_ > 0; }
  void wake();
  [[nodiscard]] std::size_t unfinished() const { return unfinished_; }
  /// Whether more invocations would come if the request or the run lasted longer.
  [[nodiscard]] bool is_cut_off() const { return is_cut_off_; }
  void prefetch_next(int depth) const;

private:
  void plan_arrival();
  void plan_from_trace();
  void plan_at(double time);
  void plan_after(double gap);
  [[nodiscard]] bool may_plan(double time) const { return planned_ < plan_.count && is_before(time, closes_at_); }
  void give_up(double time);
  void close_if_none_can_come();
  void note_planned(Agenda::Handle arrival);
  void arrive();

  ServingContext& context_;
  Dispatcher& dispatcher_;
  const InvocationPlan& plan_;
  Random gaps_;
  Random draws_;
  double opens_at_;
  double closes_at_;
  double next_input_;  // negative to draw it
  std::size_t planned_ = 0;
  std::size_t arrived_ = 0;
  std::uint32_t unfinished_ = 0;
  std::uint32_t parked_ = 0;
  RequestId request_;
  bool is_closed_ = false;
  bool is_cut_off_ = false;
  Agenda::Handle next_arrival_;
  std::unique_ptr<TimeStream> trace_;
  std::unique_ptr<std::vector<Agenda::Handle>> of_clients_;  // the arrivals of a closed loop, some of them past
};

}  // namespace kumosim
