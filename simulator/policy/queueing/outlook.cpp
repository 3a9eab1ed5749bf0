#include "policy/queueing/outlook.hpp"

namespace kumosim {

void Outlook::note(const Holding& holding, int sign) {
  const bool is_still_held = time_ == -infinity || is_before(time_, holding.until);
  if (sign > 0) {
    ends_.emplace(std::pair(holding.until, holding.key), holding.claims);
    if (is_still_held) ledger_.reserve(holding.claims);
  } else {
    ends_.erase({holding.until, holding.key});
    if (is_still_held) ledger_.release(holding.claims);
  }
}

void Outlook::move_to(double time, std::vector<const Claims*>* given_back) {
  const auto from = after(time_);
  const auto to = after(time);
  if (time < time_) {
    for (auto end = to; end != from; ++end) ledger_.reserve(end->second);
  } else {
    for (auto end = from; end != to; ++end) {
      ledger_.release(end->second);
      if (given_back != nullptr) given_back->push_back(&end->second);
    }
  }
  time_ = time;
}

void Outlook::catch_up(double now) {
  soon_ = just_after(now);
  if (time_ != -infinity) move_to(last_before(after(time_)));
}

void Outlook::rewind() { move_to(-infinity); }

bool Outlook::step_forward(std::vector<const Claims*>& given_back) {
  given_back.clear();
  const auto next = after(time_);
  if (next == ends_.end() || next->first.first == infinity) return false;
  move_to(std::max(soon_, next->first.first), &given_back);
  return true;
}

bool Outlook::step_back() {
  if (time_ == -infinity || !is_before(soon_, time_)) return false;
  auto first = after(time_);
  while (first != ends_.begin() && !is_before(std::prev(first)->first.first, time_)) --first;
  move_to(last_before(first));
  return true;
}

}  // namespace kumosim
