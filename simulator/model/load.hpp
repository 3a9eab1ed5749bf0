#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "model/platform.hpp"

namespace kumosim {

/// Times in seconds from the first, in order, each with an input size or a negative number.
class TimeStream {
public:
  struct Entry {
    double time;
    double input;
  };
  virtual ~TimeStream() = default;
  virtual std::optional<Entry> next() = 0;
};

/// How each deployment is invoked.
struct InvocationPlan {
  enum class Kind { none, open_loop, closed_loop, trace };

  Kind kind = Kind::none;
  Distribution gap;  ///< between arrivals, or a client's think time
  std::size_t clients = 0;
  std::size_t count = unlimited;
  double start = 0;
  double duration = infinity;
  Name from;
  std::function<std::unique_ptr<TimeStream>()> open_trace;
  double trace_span = 0;
  std::size_t trace_rows = 0;  ///< that are used
  double trace_rate = 0;       ///< of those; 0 if they all come at once
  double sized_share = 0;      ///< of the rows of its trace that are used, those that have an input size
  double mean_size = 0;        ///< of those
  Location where;

  // Set by Application::prepare().
  enum class Origin { source, group, site, listed } origin = Origin::source;
  std::vector<Place> origins;

  /// Whether they come from other places than the request's source.
  [[nodiscard]] bool has_origins() const { return origin != Origin::source; }
  /// Invocations a second. Bursts and closed loops have none.
  [[nodiscard]] double rate() const {
    if (kind == Kind::trace) return trace_rate;
    return kind == Kind::open_loop && count > 1 && gap.mean() > 0 ? 1 / gap.mean() : 0;
  }
  [[nodiscard]] bool is_steady() const { return kind == Kind::open_loop && gap.is_constant(); }
  [[nodiscard]] std::size_t most_arrivals() const {
    return kind == Kind::none ? 1 : kind == Kind::trace ? trace_rows : count;
  }
  /// Whether each is sure to end before the next arrives, if it takes this long.
  [[nodiscard]] bool are_apart(double seconds) const {
    return most_arrivals() <= 1 || clients == 1 || (is_steady() && seconds <= gap.first);
  }
};

/// What an application is asked to do: when its invocations come, and how large they are.
struct Load {
  InvocationPlan invocations;
  Distribution input;
};

}  // namespace kumosim
