#include "policy/queueing/needs.hpp"

#include <algorithm>
#include <set>

namespace kumosim {
namespace {

constexpr std::size_t first_measure = dimension_count;

}  // namespace

Yardstick::Yardstick(const Platform& platform, const Workload& workload, const Health& health)
    : platform_(platform),
      workload_(workload),
      health_(health),
      measures_of_type_(platform.device_types.size()),
      hardware_of_type_(platform.device_types.size()),
      needs_(workload.applications.size()) {
  constexpr std::size_t hardware_bits = 63;  // the last tells a request that is not on one node
  using Models = std::set<std::pair<std::string_view, std::string_view>>;
  std::map<Models, std::size_t> numbers;
  for (const NodeId node : sample_nodes(platform)) {
    Models models;
    std::multiset<std::string_view> kinds;
    for (const DeviceId device : platform.nodes[node].devices) {
      models.emplace(platform.type_of(device).kind, platform.type_of(device).model);
      kinds.insert(platform.type_of(device).kind);
    }
    const std::size_t number = numbers.try_emplace(models, numbers.size()).first->second;
    for (const DeviceId device : platform.nodes[node].devices) {
      hardware_of_type_[platform.devices[device].type] = std::uint64_t{1} << number % hardware_bits;
      const auto [first, last] = kinds.equal_range(platform.type_of(device).kind);
      add_measures(device, std::next(first) != last);
    }
  }
  for (std::size_t type = 0; type < measures_of_type_.size(); ++type) {
    const DeviceType& device = *platform.device_types[type];
    for (std::size_t measure = 0; measure < measures_.size(); ++measure) {
      if (measures_[measure].kind == device.kind && device.sharing == Sharing::reserved)
        measures_of_type_[type].push_back(static_cast<std::uint8_t>(measure));
    }
  }
}

/// Those for which there is no place left are done without.
void Yardstick::add_measures(DeviceId device, bool has_siblings) {
  const DeviceType& type = platform_.type_of(device);
  if (type.sharing != Sharing::reserved) return;
  const auto add = [&](Of of, std::size_t dimension) {
    const Measure measure{type.kind, of, dimension};
    const bool has_place = first_measure + measures_.size() < Needs::count;
    if (has_place && std::ranges::count(measures_, measure) == 0) measures_.push_back(measure);
  };
  const bool has_only_shares = std::ranges::count(type.capacity, 0) + 1 == dimension_count;
  if (has_siblings) add(Of::untouched, 0);
  for (std::size_t d = 0; d < dimension_count; ++d) {
    if (type.capacity[d] == 0 || (d == share && !has_only_shares)) continue;
    add(Of::sum, d);
    if (has_siblings) add(Of::largest, d);
  }
}

double Yardstick::part_in(std::size_t measure, std::size_t type, std::span<const Amount> amounts) const {
  const Measure& what = measures_[measure];
  if (what.of != Of::untouched) return static_cast<double>(std::max<Amount>(0, amounts[what.dimension]));
  return std::ranges::equal(amounts, platform_.device_types[type]->capacity) ? 1 : 0;
}

double Yardstick::least_part(std::size_t measure, const Task& task) const {
  double least = infinity;
  for (const Variant& variant : task.variants) {
    for (std::size_t type = 0; type < variant.demands.size(); ++type) {
      if (!variant.demands[type].runs) continue;
      const bool is_measured = std::ranges::count(measures_of_type_[type], measure) > 0;
      least = std::min(least, is_measured ? part_in(measure, type, variant.demands[type].claim) : 0);
    }
  }
  return task.parts == 0 || least == infinity ? 0 : least;
}

std::uint64_t Yardstick::hardware_for(const TaskGraph& graph) const {
  std::uint64_t common = UINT64_MAX;
  for (const Task& task : graph.tasks) {
    std::uint64_t own = 0;
    for (const Variant& variant : task.variants) {
      for (std::size_t type = 0; type < variant.demands.size(); ++type)
        own |= variant.demands[type].runs ? hardware_of_type_[type] : 0;
    }
    if (task.parts > 0) common &= own;
  }
  return common;
}

Needs Yardstick::own_needs(const Application& application) const {
  Needs needs;
  for (std::size_t d = 0; d < dimension_count; ++d) needs.amounts[d] = static_cast<float>(application.least_claim[d]);
  if (!application.is_on_one_node()) return needs;
  needs.hardware = hardware_for(application.graph);
  for (std::size_t measure = 0; measure < measures_.size(); ++measure) {
    double amount = 0;
    for (const Task& task : application.graph.tasks) {
      const double part = least_part(measure, task);
      amount = measures_[measure].of == Of::largest ? std::max(amount, part)
                                                    : amount + static_cast<double>(task.parts) * part;
    }
    needs.amounts[first_measure + measure] = static_cast<float>(amount);
  }
  return needs;
}

const Needs& Yardstick::needs_of(ApplicationId application) {
  std::optional<Needs>& known = needs_[application];
  if (known) return *known;
  Needs needs = own_needs(workload_.applications[application]);
  if (const ApplicationId fallback = workload_.applications[application].serving.fallback_id; fallback.valid()) {
    const Needs lesser = own_needs(workload_.applications[fallback]);
    needs.hardware |= lesser.hardware;
    for (std::size_t i = 0; i < Needs::count; ++i) needs.amounts[i] = std::min(needs.amounts[i], lesser.amounts[i]);
  }
  return known.emplace(needs);
}

Needs Yardstick::room_of(NodeId node, const Ledger& ledger) const {
  constexpr double for_rounding = 1 + 1e-6;
  std::array<double, Needs::count> amounts{};
  std::ranges::copy(ledger.totals(), amounts.begin());
  Needs room{{}, 0};
  for (const DeviceId device : platform_.nodes[node].devices) {
    if (!health_.up(device)) continue;
    const std::size_t type = platform_.devices[device].type;
    room.hardware = hardware_of_type_[type];
    for (const std::size_t measure : measures_of_type_[type]) {
      const double part = part_in(measure, type, ledger.free(device));
      double& amount = amounts[first_measure + measure];
      amount = measures_[measure].of == Of::largest ? std::max(amount, part) : amount + part;
    }
  }
  for (std::size_t i = 0; i < Needs::count; ++i) room.amounts[i] = static_cast<float>(amounts[i] * for_rounding);
  return room;
}

Needs Yardstick::without(Needs room, const Needs& taken) const {
  for (std::size_t i = 0; i < first_measure + measures_.size(); ++i) {
    if (i < first_measure || measures_[i - first_measure].of != Of::largest)
      room.amounts[i] = std::max(0.0F, room.amounts[i] - taken.amounts[i]);
  }
  return room;
}

}  // namespace kumosim
