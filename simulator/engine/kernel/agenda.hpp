#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <deque>
#include <functional>
#include <vector>

#include "core/units.hpp"

namespace kumosim {

/// A method to call later, with one number. Unlike std::function it never allocates.
struct Call {
  void (*function)(void*, std::uint64_t) = nullptr;
  void* object = nullptr;
  std::uint64_t tag = 0;

  template <auto Method, class Object>
  static Call to(Object* object, std::uint64_t tag = 0) {
    const auto call = [](void* self, [[maybe_unused]] std::uint64_t value) {
      if constexpr (std::is_invocable_v<decltype(Method), Object*>) {
        (static_cast<Object*>(self)->*Method)();
      } else {
        (static_cast<Object*>(self)->*Method)(value);
      }
    };
    return {call, object, tag};
  }

  void operator()() const { function(object, tag); }
};

/// The simulated clock, and everything whose time is already known. Calls for one time run in the order made.
///
/// It is a radix heap: time never runs backwards, so a call is filed under the first 6-bit digit in which its time
/// differs from now, and is refiled two or three times in all, where a binary heap would miss the cache on every level.
class Agenda {
public:
  [[nodiscard]] double now() const { return std::bit_cast<double>(now_); }

  void at(double time, const Call& call) {
    if (time < infinity) file({std::bit_cast<std::uint64_t>(std::max(now(), time)), call});
  }
  /// Once all that is due now has run.
  void at_end_of_instant(const Call& call) { deferred_.push_back(call); }

  /// The run goes on while anything holds it. Calls that hold nothing, such as samples, do not prolong it.
  void hold() { ++holds_; }
  void release() { --holds_; }
  /// `now_and_then` is called every so many instants.
  void run(const std::function<void()>& now_and_then);

private:
  static constexpr std::size_t digit_bits = 6;
  static constexpr std::size_t levels = 11;

  struct Event {
    std::uint64_t time;  // the bits of a double that is not negative sort as the double does
    Call call;
  };

  void file(const Event& event) {
    if (event.time == now_) return due_.push_back(event.call);
    const std::size_t level = static_cast<std::size_t>(63 - std::countl_zero(event.time ^ now_)) / digit_bits;
    const std::size_t digit = event.time >> (level * digit_bits) & 63U;
    buckets_[level * 64 + digit].push_back(event);
    used_digits_[level] |= 1ULL << digit;
    used_levels_ |= 1U << level;
  }
  void advance();

  std::uint64_t now_ = 0;
  std::size_t holds_ = 0;
  unsigned used_levels_ = 0;
  std::array<std::uint64_t, levels> used_digits_{};
  std::vector<Call> due_;
  std::deque<Call> deferred_;
  std::array<std::vector<Event>, levels * 64> buckets_;
};

}  // namespace kumosim
