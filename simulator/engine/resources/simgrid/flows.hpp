#pragma once

#include <functional>
#include <memory>
#include <span>

#include "core/ids.hpp"
#include "engine/kernel/agenda.hpp"

namespace kumosim {

/// Flows whose max-min shares SimGrid works out. SimGrid's clock is brought up to the agenda's whenever a flow starts
/// or ends, and its next completion is an entry on the agenda. This is the only code that includes SimGrid.
class SimGridFlows {
public:
  using Handle = std::uint32_t;
  /// SimGrid counts a flow in 64 bits, and in units far finer than a byte.
  static constexpr double most_bytes = 8e12;

  /// `finished` gets the `owner` of each flow that ends.
  SimGridFlows(Agenda& agenda, std::function<double(ChannelId)> capacity, std::function<void(void*)> finished);
  SimGridFlows(const SimGridFlows&) = delete;
  SimGridFlows& operator=(const SimGridFlows&) = delete;
  ~SimGridFlows();

  /// Every channel must have capacity.
  Handle start(std::span<const ChannelId> channels, double bytes, void* owner);
  double remaining(Handle flow);
  /// Returns the bytes that were left.
  double cancel(Handle flow);

private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace kumosim
