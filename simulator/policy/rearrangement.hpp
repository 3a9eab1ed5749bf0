#pragma once

#include <functional>
#include <map>
#include <optional>
#include <unordered_map>

#include "optimize/assignment.hpp"
#include "policy/cluster_view.hpp"

namespace kumosim {

/// Places several requests at once, at least total cost. A request on one device may go to any device of any site in
/// its reach; one of many tasks, to one mapping for each site that has room for it now.
class Rearrangement {
public:
  /// The cost of a placement, or infinity to forbid it.
  using Cost = std::function<double(const Placement&)>;
  struct Result {
    std::vector<Move> moves;  ///< in the order in which their requests were added
    double cost = 0;
    double gap = 0;
  };

  explicit Rearrangement(const ClusterView& cluster) : cluster_(cluster) {}

  /// Staying costs nothing.
  void add_running(RequestId id, const Cost& cost);
  void add_newcomer(const Request& request, double staying_out, const Cost& cost);

  [[nodiscard]] Result solve(double effort) const;
  void write_lp(const std::filesystem::path& path) const { problem_.write_lp(path); }

private:
  struct Member {
    const Request* request;
    const Placement* current;
    std::vector<Placement> placements;  ///< for the options after the first
  };

  void add(const Request& request, const Placement* current, double staying, const Cost& cost);
  std::vector<Placement> alternatives(const Request& request, const Placement* current);
  void add_twins(const Request& request, std::vector<Placement>& placements) const;
  Assignment::Option option_for(const Request& request, const Placement& placement, double cost);
  std::uint32_t pool_index(PoolId pool);
  std::uint32_t row_of(ResourceId resource, std::size_t bit);
  [[nodiscard]] std::uint32_t bin_of(DeviceId device) const;

  const ClusterView& cluster_;
  Assignment problem_;
  std::vector<Member> members_;
  std::unordered_map<std::size_t, std::uint32_t> pools_;
  std::unordered_map<std::size_t, std::uint32_t> rows_;
  std::optional<Ledger> what_if_;
};

}  // namespace kumosim
