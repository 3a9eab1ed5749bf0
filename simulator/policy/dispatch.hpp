#pragma once

#include "core/instants.hpp"
#include "model/platform.hpp"
#include "policy/load_view.hpp"
#include "policy/registry.hpp"

namespace kumosim {

/// An invocation, and the replicas that can take it now, numbered from 0.
class DispatchView {
public:
  const LoadView& load;
  std::size_t number;  ///< among its deployment's invocations, from 0
  Place origin;
  double input;
  std::size_t replicas;

  /// Where most of the replica's work is done.
  [[nodiscard]] virtual SiteId site(std::size_t replica) const = 0;
  /// In progress or queued there.
  [[nodiscard]] virtual std::size_t invocations(std::size_t replica) const = 0;
  /// Other tenants' runs on the shared devices that it uses, those on their way included.
  [[nodiscard]] virtual std::size_t runs_of_others(std::size_t replica) const = 0;
  /// When this invocation would be done there, given its origin, its size and every queue on the way.
  [[nodiscard]] virtual double expected_finish(std::size_t replica) const = 0;

protected:
  DispatchView(const LoadView& all_load, std::size_t its_number, const Place& from, double size, std::size_t count)
      : load(all_load), number(its_number), origin(from), input(size), replicas(count) {}
  ~DispatchView() = default;
};

/// Sends each invocation to one of a deployment's replicas.
class DispatchPolicy : public Policy {
public:
  using Kind = DispatchPolicy;
  static constexpr const char* kind = "dispatch";

  virtual std::size_t choose(const DispatchView& dispatch) = 0;
};

/// The first replica with the lowest key. Keys that differ only by rounding are equal.
template <class Key>
std::size_t replica_with_lowest(const DispatchView& dispatch, Key key) {
  std::size_t best = 0;
  double lowest = infinity;
  for (std::size_t replica = 0; replica < dispatch.replicas; ++replica) {
    const auto value = static_cast<double>(key(replica));
    if (!is_before(value, lowest)) continue;
    best = replica;
    lowest = value;
  }
  return best;
}

}  // namespace kumosim
