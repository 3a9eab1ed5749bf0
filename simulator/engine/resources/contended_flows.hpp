#pragma once

#include <memory>
#include <vector>

#include "engine/kernel/object_pool.hpp"
#include "engine/resources/simgrid/solver.hpp"
#include "engine/resources/symmetry.hpp"
#include "engine/resources/transfer.hpp"

namespace kumosim {

/// The shared transfers whose rates SimGrid finds.
///
/// With shortcuts, transfers that must have the same rate go to it as one weighted flow, a bundle: those of one route,
/// or a class of a pattern. A pattern is transfers that came together, have their channels to themselves, and are alike
/// by symmetry. It comes apart as soon as one of them is taken back, or another meets them.
class ContendedFlows {
public:
  ContendedFlows(const Platform& platform, const Links& links, Agenda& agenda, SimGridSolver& simgrid, bool shortcuts,
                 Completion<Transfer&> sent);

  /// It begins with all others of this instant. Every channel of its route must have capacity.
  void add(Transfer& transfer);
  /// Leaves what it had left in its `unsent`.
  void remove(Transfer& transfer);
  /// Likewise for all whose rates depend on a channel.
  void remove_all_on(ChannelId channel, Line<Transfer>& into);

  [[nodiscard]] bool uses(ChannelId channel) const { return !uses_.empty() && uses_[channel].transfers > 0; }
  /// Calls `visit` with each transfer and the bytes that it has left.
  void for_each(const std::function<void(const Transfer&, double)>& visit);

private:
  struct Pattern;
  struct Bundle {
    SortedWork<Transfer> transfers;
    ContendedFlows* owner = nullptr;
    PreparedRoute* route = nullptr;  // of one of them
    Pattern* pattern = nullptr;
    SimGridSolver::Work work;
    double goal = 0;  // the progress at which its work in SimGrid ends
    std::uint32_t index = 0;
    bool is_changed = false;

    void end() { owner->note_end(*this); }
  };
  struct Pattern {
    std::vector<Bundle*> classes;
    std::size_t live_classes = 0;
    std::size_t generation = 0;  // of patterns that its transfers have been in
  };
  struct Use {
    std::uint32_t transfers = 0;
    std::uint32_t in_route_bundles = 0;
    std::uint32_t in_pattern = 0;
    Pattern* pattern = nullptr;
  };

  void count(const Transfer& transfer, std::uint32_t Use::*counter, int sign);
  void put_off(Transfer& transfer);
  void begin_newcomers();
  bool begin_as_pattern(std::size_t generation);
  void begin_by_route(Transfer& transfer);
  Bundle& new_bundle(PreparedRoute& route, Pattern* pattern);
  void join(Bundle& bundle, Transfer& transfer, double progress);
  void leave(Bundle& bundle, Transfer& transfer, double progress);
  void mark_changed(Bundle& bundle);
  void update_simgrid();
  void retire(Bundle& bundle);
  void break_up(Pattern& pattern);
  void note_end(Bundle& bundle);
  void hand_back();
  double progress_of(const Bundle& bundle);
  [[nodiscard]] SimGridSolver::Pace pace_of(const PreparedRoute& route) const;

  const Platform& platform_;
  const Links& links_;
  Agenda& agenda_;
  SimGridSolver& simgrid_;
  bool shortcuts_;
  Completion<Transfer&> sent_;
  std::vector<Use> uses_;  // by channel; empty until a transfer comes
  Line<Transfer> newcomers_;
  ObjectPool<Bundle> bundles_;
  ObjectPool<Pattern> patterns_;
  std::vector<Bundle*> changed_;
  std::vector<Bundle*> ended_;
  Agenda::Handle beginning_;
  Agenda::Handle handing_back_;
};

}  // namespace kumosim
