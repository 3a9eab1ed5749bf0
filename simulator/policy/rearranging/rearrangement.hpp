#pragma once

#include "policy/rearranging/room_model.hpp"

namespace kumosim {

/// Places several requests at once, at least total cost, within all capacities. It takes nobody to load another's
/// shared parts; a Trial tells what they do.
///
/// It lists only the cheapest ways of each request, and lets hopes stand for the rest. Wherever the best answer takes a
/// hope it lists more, and wherever that overfills a link it adds the paths round it.
class Rearrangement {
public:
  struct Result {
    std::vector<Move> moves;  ///< in the order in which their requests were added
    double cost = 0;
    double bound = 0;  ///< no arrangement costs less, whatever the load

    [[nodiscard]] bool is_proven() const { return cost - bound <= 1e-7; }
  };

  Rearrangement(const ClusterView& cluster, const Terms& terms) : cluster_(cluster), terms_(terms) {}

  void add_running(RequestId id);
  void add_newcomer(const Request& request, double staying_out);

  /// Writes the model that gave the answer to `lp_file`, unless that is empty.
  Result solve(const std::filesystem::path& lp_file = {});

private:
  struct Listing {
    std::size_t count = 0;  ///< that was asked for
    std::vector<Way> searched;
    Ways shortest;  ///< with the searched ones
    std::optional<Ways> with_detours;

    [[nodiscard]] const Ways& ways() const { return with_detours ? *with_detours : shortest; }
  };

  void list(std::size_t member, std::size_t count);
  [[nodiscard]] RoomModel model(const std::set<ChannelId>* tight) const;
  [[nodiscard]] std::size_t count_ways() const;
  bool refine(const RoomModel& hopeful, const std::vector<Assignment::Share>& shares, bool has_stalled);
  void list_detours(const std::set<std::size_t>& changed, const std::vector<ChannelId>& newly_tight);
  double relax();
  /// Returns whether the answer is the best that the model has.
  bool take_if_better(const RoomModel& strict, const std::filesystem::path& lp_file, Result& best) const;

  const ClusterView& cluster_;
  Terms terms_;
  std::vector<Member> members_;
  std::vector<Listing> listings_;
  std::optional<WayFinder> finder_;
  std::set<ChannelId> tight_;
};

}  // namespace kumosim
