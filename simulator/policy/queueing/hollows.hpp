#pragma once

#include <vector>

#include "model/resources.hpp"

namespace kumosim {

/// The stretches of free room that releases have touched in a profile, in this pass over the bookings and the last. A
/// booking that was at its earliest can only jump into one of them. They are kept by height, in powers of two, and of
/// one height only those that are longer than all that begin earlier.
class Hollows {
public:
  /// Heights are counted in cores or the like if the capacity is a whole number of them.
  explicit Hollows(Amount capacity) : unit_(capacity % whole == 0 ? whole : 1) {}

  /// 0 for nothing.
  [[nodiscard]] std::size_t level_of(Amount amount) const;
  [[nodiscard]] Amount least_of(std::size_t level) const { return level < 2 ? 1 : unit_ << (level - 2); }

  void add(std::size_t level, double begin, double length);
  /// For when so much is released that it is not worth finding where.
  void add_everywhere() { is_everywhere_ = true; }
  [[nodiscard]] bool is_everywhere() const { return is_everywhere_; }
  void begin_pass();
  /// The first that may have so much for so long; infinity if none has.
  [[nodiscard]] double first(Amount amount, double length) const;

private:
  struct Hollow {
    double begin;
    double length;
  };
  using Levels = std::vector<std::vector<Hollow>>;

  Amount unit_;
  Levels of_this_pass_;
  Levels of_last_pass_;
  bool is_everywhere_ = false;
  bool was_everywhere_ = false;
};

}  // namespace kumosim
