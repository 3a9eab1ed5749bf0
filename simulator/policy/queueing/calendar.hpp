#pragma once

#include <unordered_map>

#include "policy/holding.hpp"
#include "policy/planner.hpp"
#include "policy/queueing/lots.hpp"
#include "policy/queueing/profile.hpp"
#include "policy/queueing/slot_book.hpp"

namespace kumosim {

/// What will be free of everything at all times to come, after what is held and what is booked. Its amounts are those
/// of Lots::amounts_of(). What is overdue is expected back at any moment.
class Calendar {
public:
  explicit Calendar(const Planner& planner);

  [[nodiscard]] const Lots& lots() const { return lots_; }

  /// Room is taken (+1) until then, or given back (-1).
  void note(double now, const Holding& holding, double until, int sign);
  /// Call first in each look at the queue.
  void catch_up(double now);
  /// Drops all bookings, and counts only the devices that are up.
  void reset();
  /// Whether something has taken room that was booked, since the last reset.
  [[nodiscard]] bool is_overbooked() const { return is_overbooked_; }

  /// Books (+1) or lifts (-1) amounts, which must stay where they are meanwhile.
  void book(const Claims& amounts, double begin, double end, int sign);
  /// Moves a booking to an earlier time.
  void pull(const Claims& amounts, double from, double to, double length);
  /// Tells that amounts which were lifted stay free.
  void note_release(const Claims& amounts, double begin, double end);
  /// Call before many releases at once.
  void expect_releases();
  /// Call before each pass over all bookings.
  void begin_pass();
  /// Counts releases.
  [[nodiscard]] std::size_t version() const { return version_; }
  /// Whether anything that a request on this node could need has been released since then.
  [[nodiscard]] bool has_release(NodeId node, std::size_t since) const {
    return std::max(released_on_[node], released_elsewhere_) > since;
  }

  [[nodiscard]] bool fits(const Claims& amounts, double begin, double end) const;
  /// See Profile::earliest().
  [[nodiscard]] double earliest(const Claims& amounts, Profile::Search search) const;
  /// The same for a booking at `start` that was at its earliest in the last pass, or for one that has no time.
  double earlier(const Claims& amounts, double from, double length, double start);
  /// When something is next given back.
  [[nodiscard]] double next_rise(double after) const;
  /// What stays free of `room` meanwhile. Devices that are slower than `pace` have nothing free.
  [[nodiscard]] Ledger window(Ledger room, double begin, double end, double pace) const;
  /// All that these amounts could come to stand for.
  void add_resources(const Claims& amounts, std::set<ResourceId>& resources) const;

private:
  struct Held {
    Claims claims;
    Claims amounts;  // of those that are not on devices that are down
    double until;
  };

  [[nodiscard]] std::size_t index_of(ResourceId resource) const;
  [[nodiscard]] Amount capacity_of(ResourceId resource) const;
  [[nodiscard]] const Profile* find(ResourceId resource) const;
  Profile& profile_of(ResourceId resource);
  [[nodiscard]] Claims amounts_that_are_up(const Claims& claims) const;
  void take(const Claims& amounts, double until);
  void keep_units(const Lot& lot, Amount units, Ledger& room) const;

  const Planner& planner_;
  const Platform& platform_;
  Lots lots_;
  SlotBook slots_;
  std::vector<std::unique_ptr<Profile>> profiles_;  // null while all of a resource is free
  std::vector<ResourceId> in_use_;
  std::unordered_map<std::uint64_t, Held> held_;
  std::set<std::pair<double, std::uint64_t>> ends_;
  std::vector<std::size_t> released_on_;  // the version of each node's last release
  std::size_t released_elsewhere_ = 1;
  std::size_t version_ = 1;
  std::map<ResourceId, Hollows> hollows_;  // of the resources that are all that some booking needs
  double released_until_ = 0;              // in this pass
  double released_in_last_pass_ = 0;
  double now_ = 0;
  bool is_overbooked_ = false;
};

}  // namespace kumosim
