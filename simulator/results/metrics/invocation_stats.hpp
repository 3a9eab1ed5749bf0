#pragma once

#include <map>

#include "engine/observer.hpp"
#include "engine/window.hpp"
#include "results/metrics/sketch.hpp"

namespace kumosim {

/// Counts and times of some invocations.
struct InvocationTotals {
  std::array<double, failure_names.size()> ended{};  ///< by how; the first are those that completed
  double over_limit = 0;
  double retries = 0;
  double predicted = 0;
  double queued = 0;
  Sketch response_times;

  void merge(const InvocationTotals& other);
  [[nodiscard]] double count() const;
};

/// Gathers the invocations that arrived in the window, by application and tier, and by request.
class InvocationStats {
public:
  struct OfRequest {
    std::size_t failed = 0;
    std::size_t completed = 0;
    double response_time = 0;
  };

  explicit InvocationStats(std::size_t requests) : request_count_(requests) {}

  void set_window(Window window) { window_ = window; }
  void add(const InvocationEvent& event);
  /// Call before of().
  void settle();

  [[nodiscard]] const std::map<std::pair<ApplicationId, TierId>, InvocationTotals>& groups() const { return groups_; }
  [[nodiscard]] OfRequest of(RequestId request) const { return requests_.empty() ? OfRequest{} : requests_[request]; }
  /// Whenever they arrived.
  [[nodiscard]] std::size_t completed_in_window() const { return completed_in_window_; }
  /// These are negative if there was none.
  [[nodiscard]] double last_completion() const { return last_completion_; }
  [[nodiscard]] double last_failure() const { return last_failure_; }

private:
  struct Ended {
    RequestId request;
    Failure failure;
    double response_time;
  };

  InvocationTotals& group_of(const InvocationEvent& event);

  std::size_t request_count_;
  Window window_ = Window::warming_up;
  std::size_t completed_in_window_ = 0;
  double last_completion_ = -1;
  double last_failure_ = -1;
  std::vector<OfRequest> requests_;
  std::vector<Ended> unsettled_;  // added to their requests many at a time, so that the waits for memory overlap
  std::vector<std::vector<InvocationTotals*>> known_groups_;  // by application and tier
  std::map<std::pair<ApplicationId, TierId>, InvocationTotals> groups_;
};

}  // namespace kumosim
