#include "results/metrics/invocation_stats.hpp"

#include <numeric>

namespace kumosim {

void InvocationTotals::merge(const InvocationTotals& other) {
  for (std::size_t i = 0; i < ended.size(); ++i) ended[i] += other.ended[i];
  over_limit += other.over_limit;
  retries += other.retries;
  predicted += other.predicted;
  queued += other.queued;
  response_times.merge(other.response_times);
}

double InvocationTotals::count() const { return std::accumulate(ended.begin(), ended.end(), 0.0); }

void InvocationStats::add(const InvocationEvent& event) {
  constexpr std::size_t most_unsettled = 256;
  if (event.failure == Failure::none) {
    last_completion_ = event.ended;
    completed_in_window_ += window_ == Window::open ? 1 : 0;
  } else if (event.failure != Failure::unfinished) {
    last_failure_ = event.ended;
  }
  if (!event.in_window) return;
  const double response_time = event.ended - event.arrived;
  unsettled_.push_back({event.request, event.failure, response_time});
  if (unsettled_.size() == most_unsettled) settle();
  InvocationTotals& group = group_of(event);
  ++group.ended[static_cast<std::size_t>(event.failure)];
  group.retries += event.retries;
  if (event.failure != Failure::none) return;
  group.response_times.add(response_time);
  group.over_limit += event.over_limit ? 1 : 0;
  group.predicted += event.predicted;
  group.queued += event.started - event.arrived;
}

InvocationTotals& InvocationStats::group_of(const InvocationEvent& event) {
  if (event.application >= known_groups_.size()) known_groups_.resize(event.application + 1);
  std::vector<InvocationTotals*>& by_tier = known_groups_[event.application];
  if (event.tier >= by_tier.size()) by_tier.resize(event.tier + 1);
  if (by_tier[event.tier] == nullptr) by_tier[event.tier] = &groups_[{event.application, event.tier}];
  return *by_tier[event.tier];
}

void InvocationStats::settle() {
  if (!unsettled_.empty()) requests_.resize(request_count_);
  for (const Ended& ended : unsettled_) {
    OfRequest& request = requests_[ended.request];
    if (ended.failure == Failure::none) {
      ++request.completed;
      request.response_time += ended.response_time;
    } else if (ended.failure != Failure::unfinished) {
      ++request.failed;
    }
  }
  unsettled_.clear();
}

}  // namespace kumosim
