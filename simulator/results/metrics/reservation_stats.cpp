#include "results/metrics/reservation_stats.hpp"

#include <algorithm>
#include <bit>

namespace kumosim {

ReservationStats::ReservationStats(const Platform& platform)
    : platform_(platform), uses_(platform.resources.count()), free_boards_(platform.fabrics.size()) {
  for (const DeviceType* type : platform.device_types)
    is_gpu_.push_back(type->kind == "gpu" && type->sharing == Sharing::reserved);
  for (const Device& device : platform.devices) free_gpus_ += is_gpu_[device.type] ? 1 : 0;
  for (std::size_t fabric = 0; fabric < free_boards_.size(); ++fabric) count_boards(FabricId(fabric));
}

double ReservationStats::capacity(ResourceId resource) const {
  if (const DeviceId device = platform_.resources.device(resource); device.valid())
    return static_cast<double>(platform_.type_of(device).capacity[ResourceIds::dimension(resource)]);
  if (const ChannelId channel = platform_.resources.channel(resource); channel.valid())
    return 8 * platform_.type_of(channel).rate();
  const auto fabric =
      std::ranges::find_if(platform_.fabrics, [&](const Fabric& one) { return one.slot_words.contains(resource); });
  return static_cast<double>(fabric->slots);
}

double ReservationStats::taken(DeviceId device) const {
  const DeviceType& type = platform_.type_of(device);
  double most = 0;
  for (std::size_t d = 0; d < dimension_count && type.sharing == Sharing::reserved; ++d) {
    if (type.capacity[d] > 0)
      most = std::max(most, uses_[ResourceIds::of(device, d)].reserved / static_cast<double>(type.capacity[d]));
  }
  return most;
}

void ReservationStats::count_gpu(DeviceId device, double sign) {
  if (!is_gpu_[platform_.devices[device].type]) return;
  const double used = taken(device);
  free_gpus_ += sign * (1 - used);
  stranded_gpus_ += used > 0 ? sign * (1 - used) : 0;
}

void ReservationStats::count_boards(FabricId id) {
  const Fabric& fabric = platform_.fabrics[id];
  std::vector<char> open;
  open.reserve(fabric.boards.size());
  for (const DeviceId board : fabric.boards) open.push_back(taken(board) == 0 ? 1 : 0);
  open.resize(fabric.topology().vertices(), 1);  // free boards are joined through switches
  FreeBoards counted;
  double largest = 0;
  std::vector<std::size_t> region;
  for (std::size_t seed = 0; seed < open.size(); ++seed) {
    if (open[seed] == 0) continue;
    open[seed] = 0;
    region.assign(1, seed);
    for (std::size_t next = 0; next < region.size(); ++next) {
      for (const Topology::Arc& arc : fabric.topology().arcs_from(region[next])) {
        if (open[arc.to] != 0) region.push_back(arc.to);
        open[arc.to] = 0;
      }
    }
    const auto is_board = [&](std::size_t vertex) { return fabric.topology().is_board(vertex); };
    const auto boards = static_cast<double>(std::ranges::count_if(region, is_board));
    counted.all += boards;
    largest = std::max(largest, boards);
  }
  counted.outside_largest = counted.all - largest;
  all_free_boards_.all += counted.all - free_boards_[id].all;
  all_free_boards_.outside_largest += counted.outside_largest - free_boards_[id].outside_largest;
  free_boards_[id] = counted;
}

void ReservationStats::advance(double now) {
  if (window_ != Window::open) return;
  for (Level* level : {&board_fragmentation_, &gpu_fragmentation_}) level->area += level->value * (now - since_);
  since_ = now;
}

void ReservationStats::change(double now, const Claims& claims, int sign) {
  if (window_ == Window::over) return;
  advance(now);
  SmallVector<FabricId, 2> fabrics;
  for (const Claim& claim : claims) {
    const DeviceId device = platform_.resources.device(claim.resource);
    const bool is_slots = platform_.resources.is_slot_word(claim.resource);
    const double amount =
        sign * (is_slots ? std::popcount(static_cast<std::uint64_t>(claim.amount)) : static_cast<double>(claim.amount));
    if (device.valid()) count_gpu(device, -1);
    Use& use = uses_[claim.resource];
    use.reserved += amount;
    use.area -= amount * (since_ - opened_at_);
    use.peak = std::max(use.peak, use.reserved);
    if (!device.valid()) continue;
    count_gpu(device, +1);
    if (const FabricId fabric = platform_.devices[device].fabric;
        fabric.valid() && std::ranges::count(fabrics, fabric) == 0)
      fabrics.push_back(fabric);
  }
  for (const FabricId fabric : fabrics) count_boards(fabric);
  board_fragmentation_.value = all_free_boards_.all > 0 ? all_free_boards_.outside_largest / all_free_boards_.all : 0;
  gpu_fragmentation_.value =
      free_gpus_ > 1e-7 && stranded_gpus_ > 1e-7 ? std::min(1.0, stranded_gpus_ / free_gpus_) : 0;
}

void ReservationStats::open(double now) {
  window_ = Window::open;
  opened_at_ = now;
  since_ = now;
  for (Use& use : uses_) use.peak = use.reserved;
}

void ReservationStats::close(double now) {
  advance(now);
  window_ = Window::over;
  span_ = since_ - opened_at_;
}

ReservationStats::Shares ReservationStats::of(ResourceId resource) const {
  const Use& use = uses_[resource];
  if (use.peak == 0) return {};
  const double whole_of_it = capacity(resource);
  return {std::max(0.0, use.reserved + (span_ > 0 ? use.area / span_ : 0)) / whole_of_it, use.peak / whole_of_it,
          use.reserved / whole_of_it};
}

ReservationStats::Shares ReservationStats::of(DeviceId device) const {
  Shares most;
  for (std::size_t d = 0; d < dimension_count && platform_.type_of(device).sharing == Sharing::reserved; ++d) {
    const Shares one = of(ResourceIds::of(device, d));
    most = {std::max(most.mean, one.mean), std::max(most.peak, one.peak), std::max(most.at_end, one.at_end)};
  }
  return most;
}

}  // namespace kumosim
