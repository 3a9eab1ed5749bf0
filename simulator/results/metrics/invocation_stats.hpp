#pragma once

#include <map>

#include "engine/outcome.hpp"
#include "results/metrics/sketch.hpp"

namespace kumosim {

/// Counts and times of some invocations.
struct InvocationTotals {
  std::array<double, failure_names.size()> ended{};  ///< by how; the first are those that completed
  double over_limit = 0;
  double predicted = 0;
  double queued = 0;
  Sketch response_times;

  void merge(const InvocationTotals& other);
  [[nodiscard]] double count() const;
};

/// Gathers invocations by application and tier, and by request.
class InvocationStats {
public:
  struct OfRequest {
    InvocationTotals* group = nullptr;
    TierId tier;
    std::uint32_t failed = 0;
    std::size_t completed = 0;
    double response_time = 0;
  };

  InvocationStats(std::size_t requests, double warm_up) : request_count_(requests), warm_up_(warm_up) {}

  void add(const InvocationEvent& event);

  [[nodiscard]] const std::map<std::pair<ApplicationId, TierId>, InvocationTotals>& groups() const { return groups_; }
  [[nodiscard]] OfRequest of(RequestId request) const { return requests_.empty() ? OfRequest{} : requests_[request]; }
  [[nodiscard]] double last_end() const { return last_end_; }

private:
  std::size_t request_count_;
  double warm_up_;
  double last_end_ = 0;
  std::vector<OfRequest> requests_;
  std::map<std::pair<ApplicationId, TierId>, InvocationTotals> groups_;
};

}  // namespace kumosim
