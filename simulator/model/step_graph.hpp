#pragma once

#include <optional>
#include <vector>

#include "model/resources.hpp"

namespace kumosim {

/// The steps of one invocation, each after those that it waits for. It finds when the last ends, if steps that are on
/// one part at the same time share it. It is a clock for CriticalPath: a time is the step that ends at it.
class StepGraph {
public:
  using Time = std::uint32_t;

  /// A device or a channel.
  struct Part {
    double capacity = 1;
    double slowdown = 0;
    Amount room = 0;  ///< for work that is let in, in order of arrival
  };
  struct Work {
    struct Use {
      std::uint32_t part;
      double cost;  ///< of its capacity, for a unit of speed
    };

    double amount = 0;
    double speed = 1;  ///< alone
    SmallVector<Use, 4> uses;
    Amount room = 0;       ///< that it takes of its first part
    std::size_t kind = 0;  ///< of works that come at once, only those of one kind are let in in a known order
  };
  struct End {
    double time;
    bool is_exact;  ///< its steps met at one bottleneck at most, and all were followed
  };

  std::vector<Part> parts;

  static constexpr Time start = 0;
  Time later(Time one, Time other);
  Time after(Time begin, double seconds);
  /// The work must outlive the graph.
  Time after(Time begin, const Work& work);
  /// After `count` more rounds like that from `begin` to `end`.
  Time after_rounds(Time begin, Time end, std::size_t count);

  /// Nothing if so many steps overlap that it would take long.
  [[nodiscard]] std::optional<End> find(Time last) const;

private:
  struct Step {
    Time first = start;
    Time second = start;
    double seconds = 0;
    double rounds = 0;  ///< each as long as from `first` to `second`
    const Work* work = nullptr;
  };
  class Sweep;

  Time add(const Step& step);

  std::vector<Step> steps_{1};
};

}  // namespace kumosim
