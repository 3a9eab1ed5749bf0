#include <algorithm>

#include "audit/check.hpp"

namespace kumosim::audit {
namespace {

/// Nobody gets more than what is said to be the best, and no policy places more than the bound.
class ClaimCheck final : public Check {
public:
  using Check::Check;

  void conclude(const Report& report) override {
    const Workload& workload = evidence_.scenario.workload;
    for (const Request& request : workload.requests) {
      const RequestOutcome& outcome = report.outcome.requests[request.id];
      if (outcome.placed_at == infinity || outcome.is_cut_short || !has_one_path_and_mapping(request)) continue;
      const double got = workload.objectives[request.objective].of(outcome.initial);
      evidence_.require(at_most(outcome.best, got) || outcome.initial.overload > 0 || outcome.is_best_overloaded,
                        Law::claims_are_true, "request {} gets {}, but its best is said to be {}",
                        std::size_t{request.id}, got, outcome.best);
    }
    for (const auto& [key, most] : report.summary.entries()) {
      evidence_.require(key != "hindsight_max_placed" || report.summary["placed"] <= most, Law::claims_are_true,
                        "more were placed than the bound of {}", most);
    }
  }

private:
  /// The best is that of the shortest paths and of the mapping policy, for the request as it was made.
  [[nodiscard]] bool has_one_path_and_mapping(const Request& request) const {
    const Workload& workload = evidence_.scenario.workload;
    const Application& application = workload.application_of(request);
    const auto is_wired = [](const Pool& pool) { return pool.wired; };
    const bool has_inner_links = !platform_.fabrics.empty() || std::ranges::any_of(platform_.pools, is_wired);
    return platform_.spec->links.empty() && workload.source_moves.empty() && !application.serving.fallback_id.valid() &&
           (application.instance_count() == 1 || !has_inner_links);
  }
};

}  // namespace

std::unique_ptr<Check> check_claims(const Evidence& evidence) { return std::make_unique<ClaimCheck>(evidence); }

}  // namespace kumosim::audit
