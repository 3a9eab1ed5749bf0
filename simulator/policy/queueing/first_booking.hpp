#pragma once

#include "policy/queue.hpp"
#include "policy/queueing/openings.hpp"
#include "policy/queueing/outlook.hpp"

namespace kumosim {

/// The first expected end at which one waiting request fits. It keeps a placement only as proof of that, and finds
/// another whenever a request that passes is in its way.
class FirstBooking {
public:
  explicit FirstBooking(const Planner& planner) : platform_(planner.platform()), outlook_(planner.empty_ledger()) {}

  /// Null if nobody is booked.
  [[nodiscard]] const Waiting* job() const { return job_ ? &*job_ : nullptr; }
  [[nodiscard]] const Claims& claims() const { return proof_.claims; }
  [[nodiscard]] double time() const { return outlook_.time(); }

  void note(const Holding& holding, int sign);
  void drop();
  /// Books a request, or brings its booking up to date. Returns false if no expected end makes room for it.
  bool book(Queue& queue, const Waiting& job);
  /// Whether the booked request still fits at its time if these claims are held then.
  bool tolerates(Queue& queue, const Claims& claims);
  /// What is free now and not in the proof.
  [[nodiscard]] Ledger spare(const Ledger& ledger);
  /// Valid if all that the proof holds is on this node.
  [[nodiscard]] NodeId only_node() const;
  [[nodiscard]] Openings::Booked as_booked(const Queue& queue);

private:
  bool prove(Queue& queue);
  [[nodiscard]] bool may_help(const Queue& queue, const std::vector<const Claims*>& given_back) const;

  const Platform& platform_;
  Outlook outlook_;
  std::optional<Waiting> job_;
  Placement proof_;
  bool has_gained_ = false;  // something that was expected at its time or later has gone back
  std::optional<bool> has_other_node_;
  std::vector<const Claims*> given_back_;
};

}  // namespace kumosim
