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
  if (event.failure == Failure::none) {
    last_completion_ = event.ended;
    completed_in_window_ += window_ == Window::open ? 1 : 0;
  } else if (event.failure != Failure::unfinished) {
    last_failure_ = event.ended;
  }
  if (!event.in_window) return;
  if (requests_.empty()) requests_.resize(request_count_);
  OfRequest& request = requests_[event.request];
  if (request.tier != event.tier) {
    request.tier = event.tier;
    request.group = &groups_[{event.application, event.tier}];
  }
  InvocationTotals& group = *request.group;
  ++group.ended[static_cast<std::size_t>(event.failure)];
  group.retries += event.retries;
  if (event.failure != Failure::none) {
    request.failed += event.failure == Failure::unfinished ? 0 : 1;
    return;
  }
  const double response_time = event.ended - event.arrived;
  ++request.completed;
  request.response_time += response_time;
  group.response_times.add(response_time);
  group.over_limit += event.over_limit ? 1 : 0;
  group.predicted += event.predicted;
  group.queued += event.started - event.arrived;
}

}  // namespace kumosim
