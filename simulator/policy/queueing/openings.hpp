#pragma once

#include "policy/queueing/needs.hpp"

namespace kumosim {

/// The room in which a request could pass the one that is booked. It rules most requests out without trying them.
class Openings {
public:
  /// The booked request, with what will be free at its time.
  struct Booked {
    const Needs& needs;
    NodeId node;  ///< one that it would have
    const Ledger& ledger;
    double wait;
    bool has_other_node;  ///< or needs several
  };

  /// On these nodes, or on all if that is null.
  void find(const Yardstick& yardstick, const Ledger& ledger, const Booked& booked, const std::set<NodeId>* nodes);

  [[nodiscard]] bool admit(const Needs& needs, double stay) const {
    return (stay <= wait_ ? until_then_ : for_good_).admit(needs);
  }

private:
  /// Rooms of which none is within another.
  class Rooms {
  public:
    void clear();
    void add(const Needs& room);
    [[nodiscard]] bool admit(const Needs& needs) const {
      return needs.is_within(largest_) &&
             std::ranges::any_of(rooms_, [&](const Needs& room) { return needs.is_within(room); });
    }

  private:
    std::vector<Needs> rooms_;
    Needs largest_;
  };

  Rooms until_then_;
  Rooms for_good_;
  double wait_ = 0;
};

}  // namespace kumosim
