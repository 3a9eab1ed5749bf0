#pragma once

#include "model/ledger.hpp"
#include "model/placement.hpp"

namespace kumosim {

/// What the work of others, and a request's own other invocations, do to one run or transfer.
struct Queueing {
  double stretch = 1;   ///< its mean time over its time alone; overload is not in it, as that has no mean
  double overload = 0;  ///< the load, if that is more than the part can carry
  bool has_others = false;
};

struct Sending {
  double seconds;  ///< alone
  Queueing queueing;
};

/// What is asked of a shared device or channel, as shares of all that it can do.
struct OfferedLoad {
  double of_others = 0;  ///< rate x time
  double presence = 0;   ///< of other tenants that have no rate
  double own = 0;
  bool own_is_steady = false;  ///< its gaps are constant, so that it does not wait for itself

  /// For a run that takes this share. One that takes all waits as in M/M/1, and a smaller one by Erlang's formula.
  [[nodiscard]] Queueing queueing(double run_share = 1) const;
};

/// The invocations a second of one replica. For a burst or a closed loop, it is the pace while that lasts.
double pace_of(const InvocationPlan& plan, const ServingPlan& serving, double response_time);

/// Tells what a request's tasks and flows would meet on the devices and channels that they share.
class Surroundings {
public:
  /// `held` is what the ledger has of the request already. `own` is what it would have in place of that.
  Surroundings(const Platform& platform, const Ledger& ledger, const Claims& held, const Claims& own,
               bool own_is_steady)
      : platform_(platform), ledger_(ledger), held_(held), own_(own), own_is_steady_(own_is_steady) {}

  [[nodiscard]] OfferedLoad load_on(DeviceId device) const;
  /// What reservations leave of a channel, in bytes a second. All of it if they leave none, which is an overload.
  [[nodiscard]] double rate_left(ChannelId channel) const;
  /// For a shared flow on a channel that has a bandwidth. `more` is bytes a second that it offers beyond `own`.
  [[nodiscard]] Sending sending(ChannelId channel, double bytes, double more = 0) const;

private:
  /// The share of a channel, or of the cell of a station, that reservations leave.
  [[nodiscard]] double unreserved(ChannelId channel) const;
  [[nodiscard]] OfferedLoad read(Gauges gauges, double available) const;

  const Platform& platform_;
  const Ledger& ledger_;
  const Claims& held_;
  const Claims& own_;
  bool own_is_steady_;
};

/// The least share of any device or channel of a placement that is neither reserved nor kept busy by its tenants.
double free_share(const Platform& platform, const Ledger& ledger, const Ledger& empty, const Placement& placement);

}  // namespace kumosim
