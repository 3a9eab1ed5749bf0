#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "core/instants.hpp"
#include "core/units.hpp"
#include "engine/kernel/completion.hpp"
#include "engine/kernel/time_heap.hpp"

namespace kumosim {

/// The order within an instant. A call always comes from the first phase that has one due.
enum class Phase : std::uint8_t {
  simgrid,     // what SimGrid has ended becomes due
  departures,  // before other ends, which would otherwise start work in a deployment that is leaving
  sendings,    // the last bytes of shared transfers leave
  ends,
  window,  // it opens or closes: what has just ended belongs to the time before
  recoveries,
  failures,  // and changes of capacity or of a source
  repairs,
  retries,
  arrivals,  // of invocations
  queue,
  requests,  // those that arrive are placed, or join the queue
  backlog,   // a queue is looked at when all have
  rounds,
  last  // for what must see the whole instant
};

/// The simulated clock, and every call whose time is known. Times that differ only by rounding are one instant, and
/// calls of one phase run in the order in which they were made.
class Agenda {
public:
  /// Names a call until it has run or been cancelled, and nothing afterwards.
  struct Handle {
    std::uint32_t index = 0;
    std::uint32_t serial = 0;
  };

  [[nodiscard]] double now() const { return now_; }

  /// In this instant.
  Handle soon(Phase phase, const Call& call) { return make_due(add(phase, call, excess_, true)); }
  /// Once in this instant, however often it is asked for through the same handle before it has run.
  void once(Handle& handle, Phase phase, const Call& call) {
    if (!is_pending(handle)) handle = soon(phase, call);
  }
  /// What the clock rounds away is carried along, so that a million short delays add up as exactly as one long one.
  [[gnu::always_inline]] Handle after(double delay, Phase phase, const Call& call) {
    if (delay == 0) return soon(phase, call);
    const double exact_delay = delay + excess_;
    const double time = now_ + exact_delay;
    if (time == infinity) return {};
    if (time <= future_.time()) return make_due(add(phase, call, exact_delay, true));
    const Handle handle = add(phase, call, exact_delay - (time - now_), true);
    future_.push(time, handle);
    return handle;
  }
  Handle at(double time, Phase phase, const Call& call) { return at(time, phase, call, true); }
  /// A call that does not keep the run going, such as a sample.
  Handle in_background(double time, Phase phase, const Call& call) { return at(time, phase, call, false); }
  /// A call whose time is not known yet. It has its turn from now on, but does not keep the run going.
  Handle hold(Phase phase, const Call& call) { return add(phase, call, 0, false); }
  /// Makes such a call due, unless it is already or has been cancelled.
  void release(Handle handle) {
    if (is_pending(handle) && !is_due(handle)) make_due(handle);
  }
  /// Puts the calls that are due in the order in which they were made.
  void put_in_turn();
  /// Keeps the run going until then.
  void prolong(double time);

  [[nodiscard]] bool is_pending(Handle handle) const { return entries_[handle.index].serial == handle.serial; }
  /// Whether it is still to run in this instant.
  [[nodiscard]] bool is_due(Handle handle) const { return is_pending(handle) && entries_[handle.index].is_due; }
  /// Whether any call of the phase may still run in this instant.
  [[nodiscard]] bool has_due(Phase phase) const { return (due_phases_ & 1U << static_cast<unsigned>(phase)) != 0; }
  void cancel(Handle handle) {
    if (is_pending(handle)) retire(handle.index);
  }

  /// Runs until only calls in the background are left. `now_and_then` is called every so many instants.
  void run(const std::function<void()>& now_and_then);

private:
  struct alignas(32) Entry {
    [[no_unique_address]] Call call;
    std::uint32_t serial = 1;
    float excess = 0;  // of its exact time over that on the clock
    Phase phase = Phase::ends;
    bool keeps_going = false;
    bool is_due = false;
  };
  struct DueCalls {
    std::vector<Handle> handles;
    std::size_t next = 0;
  };

  [[gnu::always_inline]] Handle add(Phase phase, const Call& call, double excess, bool keeps_going) {
    if (unused_.empty()) grow();
    const std::uint32_t index = unused_.back();
    unused_.pop_back();
    Entry& entry = entries_[index];
    entry.call = call;
    entry.excess = static_cast<float>(excess);
    entry.phase = phase;
    entry.keeps_going = keeps_going;
    entry.is_due = false;
    turns_[index] = calls_made_;
    ++calls_made_;
    keeping_going_ += keeps_going ? 1 : 0;
    return {index, entry.serial};
  }
  void retire(std::uint32_t index) {
    Entry& entry = entries_[index];
    ++entry.serial;
    keeping_going_ -= entry.keeps_going ? 1 : 0;
    unused_.push_back(index);
  }
  Handle make_due(Handle handle) {
    Entry& entry = entries_[handle.index];
    entry.is_due = true;
    const auto phase = static_cast<std::size_t>(entry.phase);
    due_[phase].handles.push_back(handle);
    due_phases_ |= 1U << phase;
    return handle;
  }
  Handle at(double time, Phase phase, const Call& call, bool keeps_going);
  void grow();
  void run_due();
  void make_call(Handle handle);
  void look_ahead();
  bool has_more_in_instant();
  void advance();
  void do_nothing() {}

  double now_ = 0;
  double end_of_instant_ = 0;
  double excess_ = 0;  // that of the call that is running
  std::size_t keeping_going_ = 0;
  unsigned due_phases_ = 0;
  std::vector<Entry> entries_{1};        // the first is never used, so that an empty handle names nothing
  std::vector<std::uint32_t> turns_{0};  // by entry; seldom read, so they are kept apart
  std::uint32_t calls_made_ = 0;
  std::vector<std::uint32_t> unused_;
  std::array<DueCalls, static_cast<std::size_t>(Phase::last) + 1> due_;
  TimeHeap<Handle> future_;
};

}  // namespace kumosim
