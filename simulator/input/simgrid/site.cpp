#include "input/simgrid/site.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <cmath>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "engine/resources/simgrid/platform_file.hpp"
#include "input/simgrid/screening.hpp"

namespace kumosim {
namespace {

/// A slash would begin the next name of a path.
std::string as_part_name(const std::string& name) { return replace_all(name, "/", "_"); }

/// SimGrid's watts are those when idle, at the least load and at full load. With two, the first stands for both.
void set_power(const SimGridFile::Host& host, NodeType& node) {
  if (host.watts.empty()) return;
  std::vector<double> watts;
  for (const std::string& number : split(host.watts, ':')) watts.push_back(parse_quantity(number, Unit::number).value);
  if (watts.size() == 2) watts.insert(watts.begin(), watts[0]);
  if (watts.size() != 3 || watts[1] > watts[2])
    throw ValueError(fmt::format("its wattage_per_state {} should read like 100:120:200", in_quotes(host.watts)));
  node.power = {watts[0], watts[1]};
  node.devices[0].power.busy = watts[2] - watts[1];
}

void apply_additions(const HostAdditions& added, NodeType& node) {
  DeviceType& cpu = node.devices[0];
  cpu.price = added.price.value_or(cpu.price);
  cpu.sharing = added.sharing.value_or(cpu.sharing);
  if (added.memory) cpu.capacity[memory] = to_amount(*added.memory, memory);
  if (added.power) {
    node.power = *added.power;
    cpu.power = {};
  }
  node.devices.insert(node.devices.end(), added.devices.begin(), added.devices.end());
}

NodeType node_type_of(const SimGridFile::Host& host, const std::vector<const HostAdditions*>& additions) {
  constexpr double flops_at_speed_one = 1e9;
  if (!(host.speed >= 1 && host.speed <= 1e30)) throw ValueError("its speed must be at least 1f");
  NodeType node;
  node.name.text = as_part_name(host.zones[0]);
  node.count = 0;
  node.nic.emplace();  // which is free, and marks the ends of routes
  DeviceType& cpu = node.devices.emplace_back();
  cpu.kind = "cpu";
  cpu.sharing = Sharing::time_shared;
  cpu.speed = host.speed / flops_at_speed_one;
  cpu.capacity[share] = whole;
  cpu.capacity[cores] = to_amount(static_cast<double>(host.cores), cores);
  set_power(host, node);
  for (const HostAdditions* added : additions) apply_additions(*added, node);
  return node;
}

bool is_selected(const SimGridFile::Host& host, const std::string& name) {
  return host.name == name || std::ranges::count(host.zones, name) > 0 ||
         fnmatch(name.c_str(), host.name.c_str(), 0) == 0;
}

/// Zones from the outermost in, then patterns, then the host's own name: what is more particular comes later and wins.
std::size_t particularity(const SimGridFile::Host& host, const std::string& name) {
  if (host.name == name) return host.zones.size() + 1;
  return static_cast<std::size_t>(std::find(host.zones.rbegin(), host.zones.rend(), name) - host.zones.rbegin());
}

void check_all_used(const SimGridSource& source, const std::vector<SimGridFile::Host>& hosts) {
  for (const HostAdditions& added : source.additions) {
    if (std::ranges::any_of(hosts, [&](const SimGridFile::Host& host) { return is_selected(host, added.hosts.text); }))
      continue;
    std::set<std::string> known;
    for (const SimGridFile::Host& host : hosts) {
      known.insert(host.name);
      known.insert(host.zones.begin(), host.zones.end());
    }
    throw InputError(added.hosts.where, unknown_name("host or zone", added.hosts.text, {known.begin(), known.end()}));
  }
}

/// Like hosts that follow each other are one group.
std::vector<NodeType> node_types_of(const SimGridSource& source, const std::vector<SimGridFile::Host>& hosts) {
  check_all_used(source, hosts);
  const auto traits = [](const SimGridFile::Host& host) {
    return std::tie(host.zones, host.speed, host.cores, host.watts);
  };
  std::vector<NodeType> nodes;
  std::vector<const HostAdditions*> last_additions;
  for (std::size_t index = 0; index < hosts.size(); ++index) {
    const SimGridFile::Host& host = hosts[index];
    std::vector<const HostAdditions*> additions;
    for (const HostAdditions& added : source.additions) {
      if (is_selected(host, added.hosts.text)) additions.push_back(&added);
    }
    std::ranges::stable_sort(additions, {},
                             [&](const HostAdditions* of) { return particularity(host, of->hosts.text); });
    try {
      if (index == 0 || traits(host) != traits(hosts[index - 1]) || additions != last_additions)
        nodes.push_back(node_type_of(host, additions));
    } catch (const ValueError& failure) {
      throw InputError(Location::of_file(source.file),
                       fmt::format("host {}: {}", in_quotes(host.name), failure.what()));
    }
    ++nodes.back().count;
    nodes.back().own_names.push_back(as_part_name(host.name));
    last_additions = std::move(additions);
  }
  return nodes;
}

/// SimGrid's links have names of their own, and its outermost zone may be named like a host. Here all share one set.
void keep_names_apart(std::vector<NodeType>& nodes, ListedNetwork& network) {
  std::set<std::string> taken;
  const auto make_new = [&](std::string& name, const char* ending) {
    while (taken.contains(name)) name += ending;
  };
  for (const NodeType& group : nodes) taken.insert(group.own_names.begin(), group.own_names.end());
  for (NodeType& group : nodes) make_new(group.name.text, "-zone");
  for (const NodeType& group : nodes) taken.insert(group.name.text);
  for (auto& link : network.links) {
    make_new(link.name, "-link");
    taken.insert(link.name);
  }
}

LinkType link_type_of(const SimGridFile::Link& link, const Location& file) {
  if (!(link.bandwidth * 8 >= 1 && link.latency >= 0 && link.latency <= limits::largest_number)) {
    throw InputError(
        file, fmt::format("link {} must carry at least 1 bps, with a latency of 0 or more", in_quotes(link.name)));
  }
  LinkType type;
  if (link.bandwidth < limits::largest_number) type.bandwidth = link.bandwidth;
  type.latency = link.latency;
  type.half_duplex = true;
  type.fat_pipe = link.sharing == SimGridFile::Link::Sharing::fat_pipe;
  if (link.sharing == SimGridFile::Link::Sharing::wifi) {
    type.bandwidth = std::min(type.bandwidth, limits::largest_number);
    type.cell = link.name;
  }
  return type;
}

class FileRoutes final : public ListedNetwork {
public:
  /// SimGrid makes two links of a split-duplex one, and here they are one again.
  FileRoutes(std::unique_ptr<SimGridFile> file, const Location& where) : file_(std::move(file)) {
    std::map<std::string_view, const SimGridFile::Link*> by_name;
    for (const SimGridFile::Link& link : file_->links()) by_name.emplace(link.name, &link);
    const auto like_of = [&](const SimGridFile::Link& link, std::string_view ending, const char* other_ending) {
      const std::string stem = link.name.substr(0, link.name.size() - std::min(link.name.size(), ending.size()));
      const auto other = link.name.ends_with(ending) ? by_name.find(stem + other_ending) : by_name.end();
      const auto traits = [](const SimGridFile::Link& of) { return std::tie(of.bandwidth, of.latency, of.sharing); };
      const bool is_wire = link.sharing == SimGridFile::Link::Sharing::shared;
      return other != by_name.end() && is_wire && traits(*other->second) == traits(link) ? other->second : nullptr;
    };
    channels_.resize(file_->links().size());
    for (const SimGridFile::Link& link : file_->links()) {
      if (like_of(link, "_DOWN", "_UP") != nullptr) continue;
      const auto forward = static_cast<std::uint32_t>(2 * links.size());
      links.push_back({as_part_name(link.name), link_type_of(link, where)});
      channel_of(link) = forward;
      if (const SimGridFile::Link* down = like_of(link, "_UP", "_DOWN")) {
        links.back().name.resize(link.name.size() - std::string_view("_UP").size());
        links.back().type.half_duplex = false;
        channel_of(*down) = forward + 1;
      }
    }
  }

  [[nodiscard]] std::optional<Channels> route(std::size_t from, std::size_t to) const override {
    std::optional<Channels> route = file_->route(from, to);
    if (route) std::ranges::transform(*route, route->begin(), [&](std::uint32_t link) { return channels_[link]; });
    return route;
  }

private:
  std::uint32_t& channel_of(const SimGridFile::Link& link) {
    return channels_[static_cast<std::size_t>(&link - file_->links().data())];
  }

  std::unique_ptr<SimGridFile> file_;
  std::vector<std::uint32_t> channels_;  // by SimGrid's link
};

Tier& tier_named(const Name& name, PlatformSpec& platform) {
  const auto tier =
      std::ranges::find_if(platform.tiers, [&](const Tier& known) { return known.name.text == name.text; });
  if (tier == platform.tiers.end()) {
    platform.tiers.emplace(platform.tiers.begin())->name = name;
    return platform.tiers.front();
  }
  if (tier->numbered || !tier->nodes.empty())
    throw InputError(tier->name.where,
                     "this site is the SimGrid platform, and so takes no count or nodes; add devices under hosts");
  return *tier;
}

}  // namespace

void add_simgrid_site(const SimGridSource& source, PlatformSpec& platform) {
  const Location where = Location::of_file(source.file);
  ScreenedPlatform screened = screen_platform(source.file);
  auto file = std::make_unique<SimGridFile>(screened.text, where, source.gateway,
                                            [&](const std::string& link) { return screened.bandwidths[link]; });
  std::vector<NodeType> nodes = node_types_of(source, file->hosts());
  if (file->hosts().size() < screened.hosts) {
    screened.warnings.push_back(where.message(
        "warning", fmt::format("SimGrid makes only {} of its {} hosts; check each cluster's topo_parameters",
                               file->hosts().size(), screened.hosts)));
  }
  const auto network = std::make_shared<FileRoutes>(std::move(file), where);
  keep_names_apart(nodes, *network);
  Tier& tier = tier_named({as_part_name(screened.name), where}, platform);
  tier.nodes = std::move(nodes);
  tier.listed = network;
  platform.warnings = std::move(screened.warnings);
}

}  // namespace kumosim
