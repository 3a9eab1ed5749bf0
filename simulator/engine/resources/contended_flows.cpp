#include "engine/resources/contended_flows.hpp"

#include <algorithm>
#include <bit>

#include "core/random.hpp"
#include "model/tcp.hpp"

namespace kumosim {
namespace {

std::uint64_t colour_of(std::initializer_list<double> values) {
  std::uint64_t colour = 0;
  for (const double value : values) colour = hash_of(colour, std::bit_cast<std::uint64_t>(value));
  return colour;
}

}  // namespace

ContendedFlows::ContendedFlows(const Platform& platform, const Links& links, Agenda& agenda, SimGridSolver& simgrid,
                               bool shortcuts, Completion<Transfer&> sent)
    : platform_(platform), links_(links), agenda_(agenda), simgrid_(simgrid), shortcuts_(shortcuts), sent_(sent) {}

void ContendedFlows::count(const Transfer& transfer, std::uint32_t Use::*counter, int sign) {
  for (const ChannelId channel : transfer.route->footprint())
    uses_[channel].*counter += static_cast<std::uint32_t>(sign);
}

void ContendedFlows::add(Transfer& transfer) {
  if (uses_.empty()) uses_.resize(2 * platform_.links.size());
  count(transfer, &Use::transfers, +1);
  put_off(transfer);
}

void ContendedFlows::put_off(Transfer& transfer) {
  transfer.state = Transfer::State::contending;
  newcomers_.push_back(transfer);
  agenda_.once(beginning_, Phase::last, Call::to<&ContendedFlows::begin_newcomers>(this));
}

void ContendedFlows::begin_newcomers() {
  // Looking for a pattern takes time for each of its transfers, so that is not done again at every small change.
  constexpr std::size_t most_generations = 32;
  std::size_t generation = 0;
  bool are_alone = true;
  for (const Transfer& transfer : newcomers_) {  // the line grows meanwhile
    for (const ChannelId channel : transfer.route->footprint()) {
      are_alone &= uses_[channel].in_route_bundles == 0;
      if (uses_[channel].in_pattern == 0) continue;
      generation = std::max(generation, uses_[channel].pattern->generation + 1);
      break_up(*uses_[channel].pattern);
    }
  }
  if (!shortcuts_ || !are_alone || generation > most_generations || !begin_as_pattern(generation)) {
    while (!newcomers_.empty()) begin_by_route(newcomers_.front());
  }
  update_simgrid();
  agenda_.cancel(beginning_);
}

bool ContendedFlows::begin_as_pattern(std::size_t generation) {
  constexpr std::size_t fewest_in_a_class = 8;  // on average
  const std::size_t most_classes = newcomers_.size() / fewest_in_a_class;
  if (most_classes == 0) return false;
  const auto is_wire = [&](ChannelId channel) { return platform_.is_wire(channel); };
  const auto is_in_air = [&](ChannelId channel) { return platform_.cell_of(channel).valid(); };
  std::vector<Transfer*> transfers;
  std::vector<FlowShape> shapes;
  for (Transfer& transfer : newcomers_) {
    const std::span<const ChannelId> there = transfer.route->there();
    if (std::ranges::none_of(there, is_wire) || std::ranges::any_of(there, is_in_air)) return false;
    const SimGridSolver::Pace pace = pace_of(*transfer.route);
    transfers.push_back(&transfer);
    shapes.push_back({colour_of({transfer.unsent, pace.weight, pace.bound}), there, transfer.route->back()});
  }
  const auto colour_of_channel = [&](ChannelId id) {
    return colour_of({links_.unreserved(id), is_wire(id) ? 1.0 : 0});
  };
  const std::vector<FlowClass> classes = find_flow_classes(shapes, colour_of_channel, most_classes);
  if (classes.empty()) return false;

  Pattern& pattern = patterns_.take();
  pattern = {{}, classes.size(), generation};
  for (const FlowClass& like : classes) {
    Bundle& bundle = new_bundle(*transfers[like.members[0]]->route, &pattern);
    pattern.classes.push_back(&bundle);
    bundle.work = simgrid_.add_flow(like.there, like.back, Call::to<&Bundle::end>(&bundle));
    for (const std::uint32_t member : like.members) {
      join(bundle, *transfers[member], 0);
      for (const ChannelId channel : transfers[member]->route->footprint()) uses_[channel].pattern = &pattern;
    }
  }
  return true;
}

void ContendedFlows::begin_by_route(Transfer& transfer) {
  PreparedRoute& route = *transfer.route;
  Bundle& bundle = route.bundle != PreparedRoute::no_bundle ? bundles_.all()[route.bundle] : new_bundle(route, nullptr);
  if (shortcuts_ && !route.weighs_singly) route.bundle = bundle.index;
  join(bundle, transfer, progress_of(bundle));
}

ContendedFlows::Bundle& ContendedFlows::new_bundle(PreparedRoute& route, Pattern* pattern) {
  Bundle& bundle = bundles_.take();
  if (bundle.owner == nullptr) bundle.index = static_cast<std::uint32_t>(bundles_.all().size() - 1);
  bundle.owner = this;
  bundle.route = &route;
  bundle.pattern = pattern;
  bundle.goal = 0;
  return bundle;
}

double ContendedFlows::progress_of(const Bundle& bundle) {
  return bundle.work.valid() ? bundle.goal - simgrid_.left(bundle.work) : bundle.goal;
}

void ContendedFlows::join(Bundle& bundle, Transfer& transfer, double progress) {
  transfer.leave_line();
  transfer.state = Transfer::State::in_simgrid;
  transfer.place = bundle.index;
  transfer.mark = progress + transfer.unsent;
  bundle.transfers.insert(bundle.transfers.end(), transfer);
  count(transfer, bundle.pattern != nullptr ? &Use::in_pattern : &Use::in_route_bundles, +1);
  mark_changed(bundle);
}

void ContendedFlows::leave(Bundle& bundle, Transfer& transfer, double progress) {
  transfer.unsent = std::max(0.0, transfer.mark - progress);
  bundle.transfers.erase(bundle.transfers.iterator_to(transfer));
  count(transfer, bundle.pattern != nullptr ? &Use::in_pattern : &Use::in_route_bundles, -1);
  bundle.transfers.empty() ? retire(bundle) : mark_changed(bundle);
}

void ContendedFlows::mark_changed(Bundle& bundle) {
  if (bundle.is_changed) return;
  bundle.is_changed = true;
  changed_.push_back(&bundle);
  agenda_.once(beginning_, Phase::last, Call::to<&ContendedFlows::begin_newcomers>(this));
}

void ContendedFlows::retire(Bundle& bundle) {
  if (bundle.work.valid()) simgrid_.remove(bundle.work);
  bundle.work = {};
  bundle.is_changed = false;
  if (bundle.pattern == nullptr) {
    bundle.route->bundle = PreparedRoute::no_bundle;
  } else {
    --bundle.pattern->live_classes;
    if (bundle.pattern->live_classes == 0) patterns_.give_back(*bundle.pattern);
    bundle.pattern = nullptr;
  }
  bundles_.give_back(bundle);
}

/// All new flows are made before any is set going, so that SimGrid shares the links only once.
void ContendedFlows::update_simgrid() {
  for (Bundle* bundle : changed_) {
    if (!bundle->is_changed || bundle->work.valid()) continue;
    bundle->work = simgrid_.add_flow(bundle->route->there(), bundle->route->back(), Call::to<&Bundle::end>(bundle));
  }
  for (Bundle* bundle : changed_) {
    if (!bundle->is_changed) continue;
    bundle->is_changed = false;
    if (simgrid_.has_ended(bundle->work)) continue;
    const double progress = progress_of(*bundle);
    // A class has the rate of one member, as its links are listed for each. Otherwise the rate is that of all.
    const double flows = bundle->pattern != nullptr ? 1 : static_cast<double>(bundle->transfers.size());
    const SimGridSolver::Pace each = pace_of(*bundle->route);
    bundle->goal = bundle->transfers.begin()->mark;
    simgrid_.set(bundle->work, {each.weight * flows, each.bound * flows, each.factor / flows},
                 std::max(0.0, bundle->goal - progress));
  }
  changed_.clear();
}

SimGridSolver::Pace ContendedFlows::pace_of(const PreparedRoute& route) const {
  SimGridSolver::Pace pace;
  double seconds_a_byte = 0;
  for (const ChannelId channel : route.limited) {
    if (platform_.is_weighed(channel)) {
      seconds_a_byte += 1 / links_.unreserved(channel);
    } else if (platform_.type_of(channel).fat_pipe) {
      pace.bound = std::min(pace.bound, links_.unreserved(channel));
    }
  }
  if (!route.tcp) return pace;
  constexpr double usual_penalty = 0x1p-12;  // gives weights near 1
  const double latency = links_.latency(*route.channels);
  pace.weight = usual_penalty / tcp::penalty(latency, seconds_a_byte);
  pace.bound = tcp::window_limit(latency);
  pace.factor = tcp::bandwidth_factor;
  return pace;
}

void ContendedFlows::note_end(Bundle& bundle) {
  ended_.push_back(&bundle);
  agenda_.once(handing_back_, Phase::sendings, Call::to<&ContendedFlows::hand_back>(this));
}

void ContendedFlows::hand_back() {
  for (Bundle* bundle : std::exchange(ended_, {})) {
    if (!bundle->work.valid() || !simgrid_.has_ended(bundle->work)) continue;  // it has been taken back meanwhile
    const double done_by = bundle->goal + simgrid_.last_rate(bundle->work) * rounding_at(agenda_.now());
    simgrid_.remove(bundle->work);
    bundle->work = {};
    mark_changed(*bundle);
    while (!bundle->transfers.empty() && bundle->transfers.begin()->mark <= done_by) {
      Transfer& transfer = *bundle->transfers.begin();
      leave(*bundle, transfer, done_by);
      count(transfer, &Use::transfers, -1);
      sent_(transfer);
    }
  }
}

/// Its transfers begin anew with what they have left.
void ContendedFlows::break_up(Pattern& pattern) {
  for (Bundle* bundle : pattern.classes) {
    if (bundle->pattern != &pattern) continue;  // it has ended, and may be in other use
    const double progress = progress_of(*bundle);
    while (!bundle->transfers.empty()) {
      Transfer& transfer = *bundle->transfers.begin();
      leave(*bundle, transfer, progress);
      if (transfer.unsent > 0) {
        put_off(transfer);
      } else {
        count(transfer, &Use::transfers, -1);
        sent_(transfer);
      }
    }
  }
}

void ContendedFlows::remove(Transfer& transfer) {
  if (transfer.state == Transfer::State::in_simgrid) {
    Bundle& bundle = bundles_.all()[transfer.place];
    Pattern* pattern = bundle.pattern;
    const bool leaves_others = pattern != nullptr && (pattern->live_classes > 1 || bundle.transfers.size() > 1);
    leave(bundle, transfer, progress_of(bundle));
    if (leaves_others) break_up(*pattern);
  }
  transfer.leave_line();
  count(transfer, &Use::transfers, -1);
}

void ContendedFlows::remove_all_on(ChannelId channel, Line<Transfer>& into) {
  if (!uses(channel)) return;
  if (uses_[channel].in_pattern > 0) break_up(*uses_[channel].pattern);
  const auto depends = [&](const PreparedRoute& route) { return std::ranges::count(route.footprint(), channel) > 0; };
  const auto take = [&](Transfer& transfer) {
    remove(transfer);
    into.push_back(transfer);
  };
  for (auto next = newcomers_.begin(); next != newcomers_.end();) {
    Transfer& transfer = *next;
    ++next;
    if (depends(*transfer.route)) take(transfer);
  }
  for (auto bundle = bundles_.all().begin(); uses(channel); ++bundle) {
    if (bundle->transfers.empty() || !depends(*bundle->route)) continue;
    while (!bundle->transfers.empty()) take(*bundle->transfers.begin());
  }
}

void ContendedFlows::for_each(const std::function<void(const Transfer&, double)>& visit) {
  for (const Transfer& transfer : newcomers_) visit(transfer, transfer.unsent);
  for (const Bundle& bundle : bundles_.all()) {
    const double progress = bundle.transfers.empty() ? 0 : progress_of(bundle);
    for (const Transfer& transfer : bundle.transfers) visit(transfer, std::max(0.0, transfer.mark - progress));
  }
}

}  // namespace kumosim
