#pragma once

#include <map>

#include "core/instants.hpp"
#include "model/ledger.hpp"
#include "policy/holding.hpp"

namespace kumosim {

/// What will be free at one time to come, if all that is held goes back when it is expected to. That time moves from
/// one such end to the next. What is overdue is expected back at any moment.
class Outlook {
public:
  explicit Outlook(Ledger empty) : ledger_(std::move(empty)) {}

  [[nodiscard]] const Ledger& ledger() const { return ledger_; }
  /// For supposing. Leave it as it was.
  Ledger& ledger() { return ledger_; }
  [[nodiscard]] double time() const { return time_; }

  void note(const Holding& holding, int sign);
  /// Call first in each instant. The time becomes that of the last end up to it, or the next moment if that is later.
  void catch_up(double now);
  /// To before all ends.
  void rewind();
  /// To the next end, of which `given_back` gets the claims. Returns false if there is none.
  bool step_forward(std::vector<const Claims*>& given_back);
  /// To the end before. Returns false if that would not be later than now.
  bool step_back();

private:
  using Ends = std::map<std::pair<double, std::uint64_t>, Claims>;

  /// The first that has not been given back by `time`.
  [[nodiscard]] Ends::const_iterator after(double time) const {
    return time == -infinity ? ends_.begin() : ends_.upper_bound({time + rounding_at(time), UINT64_MAX});
  }
  [[nodiscard]] double last_before(Ends::const_iterator end) const {
    return end == ends_.begin() ? soon_ : std::max(soon_, std::prev(end)->first.first);
  }
  void move_to(double time, std::vector<const Claims*>* given_back = nullptr);

  Ledger ledger_;
  Ends ends_;
  double time_ = -infinity;
  double soon_ = 0;
};

}  // namespace kumosim
