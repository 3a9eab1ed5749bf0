#pragma once

#include <vector>

#include "policy/queueing/hollows.hpp"

namespace kumosim {

/// What is free of one resource over time, as steps. Times that differ only by rounding are one. The steps are kept in
/// blocks that know their extremes, so that neither a change nor a search need touch them all.
class Profile {
public:
  explicit Profile(Amount free) : starts_{-infinity}, blocks_{{{-infinity}, {free}, 0, free, free}} {}

  /// `end` may be infinite.
  void add(double begin, double end, Amount amount);
  void forget_before(double time);

  /// The times among which a start is sought.
  struct Search {
    double from;
    double length;
    double latest = infinity;  ///< from which on there is room anyway, and the answer if there is none before
    double before = infinity;  ///< later starts are known not to fit
  };
  /// The first time from which so much is free for the length.
  [[nodiscard]] double earliest(Amount amount, const Search& search) const;
  /// From when on so much is free until `time`, but not before `from`.
  [[nodiscard]] double free_since(Amount amount, double from, double time) const;
  /// Adds the stretches of each height that touch this time.
  void find_hollows(double now, double begin, double end, Hollows& hollows) const;
  /// The least that is free meanwhile.
  [[nodiscard]] Amount least(double begin, double end) const;
  /// When something is next given back.
  [[nodiscard]] double next_rise(double after) const;

private:
  struct Block {
    std::vector<double> times;
    std::vector<Amount> amounts;  // less the offset, as are the extremes
    Amount offset = 0;
    Amount least = 0;
    Amount most = 0;
  };
  struct Position {
    std::size_t block = 0;
    std::size_t step = 0;

    bool operator==(const Position&) const = default;
  };

  [[nodiscard]] Position step_at(double time) const;
  [[nodiscard]] Position step_before(double time, Position from) const;
  [[nodiscard]] Amount amount_at(Position at) const;
  [[nodiscard]] bool advance(Position& at) const;
  [[nodiscard]] bool skip_to_enough(Position& at, Amount amount, double before) const;
  [[nodiscard]] bool find_last_short(Position first, Position& at, Amount amount) const;
  [[nodiscard]] bool skip_to_short(Position& at, Amount amount) const;
  [[nodiscard]] double end_of(Position at) const;
  [[nodiscard]] Position one_before(Position at) const;
  Position split(double time);
  void join(Position at);
  void settle(std::size_t block);

  std::vector<double> starts_;  // of the blocks
  std::vector<Block> blocks_;
};

}  // namespace kumosim
