#pragma once

#include "core/random.hpp"
#include "model/platform.hpp"
#include "model/variant.hpp"

namespace kumosim {

/// One invocation, from its arrival through any retries.
struct Invocation {
  std::size_t number = 0;  ///< among its deployment's
  double arrived = 0;
  double started = 0;  ///< when it last got a worker
  double input = 0;
  double expected_time = 0;  ///< with a worker, as foreseen when it was dispatched
  Random random;
  SiteId origin_site;  ///< not valid if it comes from the request's source
  NodeId origin_node;
  std::uint32_t retries = 0;
  bool in_window = false;

  [[nodiscard]] Place origin() const { return {origin_site, origin_node, {}}; }

  // Each draw has a stream of its own, so that it is the same wherever and whenever the invocation runs.
  [[nodiscard]] Random origin_stream() const { return random.child(0); }
  [[nodiscard]] double draw_size(const Work& size, std::uint32_t stream, std::uint32_t round) const {
    return draw(size, input, 2 + std::uint64_t{2} * stream, round);
  }
  [[nodiscard]] double draw_time(const Work& time, double own_input, std::size_t instance, std::uint32_t round) const {
    return draw(time, own_input, 3 + 2 * instance, round);
  }

private:
  [[nodiscard]] double draw(const Work& work, double own_input, std::uint64_t key, std::uint32_t round) const {
    if (work.base.is_constant()) return work.mean(own_input);
    Random stream = random.child(key | std::uint64_t{round} << 32U);
    return work.draw(own_input, stream);
  }
};

}  // namespace kumosim
