#include "engine/kernel/agenda.hpp"

#include <algorithm>
#include <bit>

namespace kumosim {

Agenda::Handle Agenda::at(double time, Phase phase, const Call& call, bool keeps_going) {
  if (time == infinity) return {};
  if (time <= end_of_instant_) return make_due(add(phase, call, std::max(0.0, time - now_), keeps_going));
  const Handle handle = add(phase, call, 0, keeps_going);
  future_.push(time, handle);
  return handle;
}

void Agenda::prolong(double time) { at(time, Phase::last, Call::to<&Agenda::do_nothing>(this)); }

void Agenda::grow() {
  unused_.push_back(static_cast<std::uint32_t>(entries_.size()));
  entries_.emplace_back();
  turns_.emplace_back();
}

void Agenda::make_call(Handle handle) {
  const Call call = entries_[handle.index].call;
  excess_ = entries_[handle.index].excess;
  retire(handle.index);
  call();
}

void Agenda::run_due() {
  while (due_phases_ != 0) {
    DueCalls& due = due_[static_cast<std::size_t>(std::countr_zero(due_phases_))];
    const Handle handle = due.handles[due.next];
    ++due.next;
    if (due.next == due.handles.size()) {
      due.handles.clear();
      due.next = 0;
      due_phases_ &= due_phases_ - 1;
    }
    if (is_pending(handle)) make_call(handle);
  }
}

void Agenda::look_ahead() {
  constexpr std::size_t entries_that_fit_the_cache = 1 << 12;
  constexpr int longest_chain = 7;
  future_.refill();
  if (future_.row().size() > entries_that_fit_the_cache) return;
  for (const auto& next : future_.row()) prefetch(&entries_[next.item.index], 0);
  if (entries_.size() <= entries_that_fit_the_cache) return;
  for (int depth = 0; depth < longest_chain; ++depth) {
    for (const auto& next : future_.row()) {
      if (is_pending(next.item)) entries_[next.item.index].call.prefetch_object(depth);
    }
  }
}

bool Agenda::has_more_in_instant() {
  if (future_.row().empty()) look_ahead();
  return !future_.row().empty() && future_.next_time() <= end_of_instant_;
}

/// Moves the clock to the next call that has not been cancelled, and makes all calls of that instant due. A lone one
/// is made at once.
void Agenda::advance() {
  Handle first;
  do {
    if (future_.row().empty()) look_ahead();
    first = future_.pop();
  } while (!is_pending(first));
  now_ = future_.time();
  end_of_instant_ = now_ + rounding_at(now_);
  if (!has_more_in_instant()) return make_call(first);
  make_due(first);
  while (has_more_in_instant()) {
    const Handle handle = future_.pop();
    if (!is_pending(handle)) continue;
    entries_[handle.index].excess += static_cast<float>(future_.time() - now_);
    make_due(handle);
  }
  if (future_.time() != now_) put_in_turn();  // the heap has given the calls in the order of their rounding errors
}

void Agenda::put_in_turn() {
  const auto age = [this](Handle handle) { return calls_made_ - turns_[handle.index]; };
  for (DueCalls& due : due_)
    std::ranges::sort(due.handles.begin() + static_cast<std::ptrdiff_t>(due.next), due.handles.end(), std::greater(),
                      age);
}

void Agenda::run(const std::function<void()>& now_and_then) {
  constexpr std::size_t instants_between_reports = 1 << 12;
  for (std::size_t instant = 1;; ++instant) {
    run_due();
    if (keeping_going_ == 0) return;
    if (instant % instants_between_reports == 0) now_and_then();
    advance();
  }
}

}  // namespace kumosim
