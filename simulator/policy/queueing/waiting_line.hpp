#pragma once

#include <algorithm>

#include "policy/queueing/needs.hpp"

namespace kumosim {

/// A request in the queue.
struct Waiting {
  RequestId id;
  std::uint32_t user = 0;
  double precedence = 0;  ///< lower comes first, before its user counts
  double rank = 0;        ///< likewise, after that
  double least_stay = 0;  ///< that it can be expected to have, on any devices
  const Needs* needs = nullptr;
};

/// The waiting requests in their order. It is kept in blocks that know their easiest members, so that looking for one
/// that can start need not visit them all.
class WaitingLine {
public:
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] bool comes_before(const Waiting& one, const Waiting& other) const;

  /// Returns whether it is the last.
  bool insert(const Waiting& job);
  /// It may be called during a visit.
  void remove(const Waiting& job);
  /// Call after a visit that has removed some.
  void tidy();
  /// Gives each user a rank, of which lower comes first. Returns whether that has changed the order.
  bool rank_users(std::vector<double> ranks);

  /// Calls `visit` in order, while it returns true, with those from position `from` on for which `may_start` holds, and
  /// that have fewer than `depth` before them. `may_start` must hold for all that is easier than something it holds
  /// for.
  template <class MayStart, class Visit>
  void visit(std::size_t from, std::size_t depth, MayStart may_start, Visit visit) const {
    std::size_t passed = 0;
    const auto is_possible = [&](const Easiest& easy) { return may_start(easy.needs, easy.least_stay); };
    for (const Block& block : blocks_) {
      if (passed >= depth) return;
      if (passed + block.size <= from || std::ranges::none_of(block.easiest, is_possible)) {
        passed += block.size;
        continue;
      }
      bool has_visited = false;
      for (const Entry& entry : block.entries) {
        if (entry.is_gone) continue;
        if (passed >= from && may_start(*entry.job.needs, entry.job.least_stay)) {
          has_visited = true;
          if (passed >= depth || !visit(entry.job)) return;
        }
        passed += entry.is_gone ? 0 : 1;
      }
      if (!has_visited && block.has_lost) find_easiest(block);
    }
  }

  template <class Visit>
  void visit(std::size_t from, Visit visit) const {
    this->visit(
        from, SIZE_MAX, [](const Needs&, double) { return true; }, visit);
  }

private:
  struct Entry {
    Waiting job;
    bool is_gone = false;
  };
  struct Easiest {
    Needs needs;
    double least_stay;
  };
  struct Block {
    std::vector<Entry> entries;
    std::size_t size = 0;
    mutable std::vector<Easiest> easiest;  ///< no member is easier than all of these, though they may have gone
    mutable bool has_lost = false;         ///< a member since they were found
  };

  static void note_if_easiest(const Block& block, const Waiting& job);
  static void find_easiest(const Block& block);
  static Block block_of(std::span<const Entry> entries);
  std::vector<Block>::iterator block_for(const Waiting& job);
  [[nodiscard]] double rank_of_user(const Waiting& job) const {
    return user_ranks_.empty() ? 0 : user_ranks_[job.user];
  }

  std::vector<Block> blocks_;
  std::vector<std::size_t> untidy_;
  std::vector<double> user_ranks_;
  std::size_t size_ = 0;
};

}  // namespace kumosim
