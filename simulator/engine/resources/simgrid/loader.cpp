#include "engine/resources/simgrid/loader.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <simgrid/kernel/routing/NetPoint.hpp>
#include <xbt/parse_units.hpp>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "engine/resources/simgrid/world.hpp"

namespace kumosim::loader {
namespace {

using simgrid::kernel::routing::NetPoint;
using LinkNumbers = std::unordered_map<const simgrid::kernel::resource::StandardLinkImpl*, std::size_t>;

void write_fields(std::vector<std::string> fields) {
  const auto is_control = [](unsigned char letter) { return letter < ' '; };
  for (std::string& field : fields) std::ranges::replace_if(field, is_control, ' ');
  fmt::print("{}{}\n", mark, fmt::join(fields, std::string(1, separator)));
}

void describe(const simgrid::s4u::Host& host) {
  const char* written = host.get_property("wattage_per_state");
  const std::vector<std::string> watts = split(written != nullptr ? written : "", ',');
  std::vector<std::string> fields{"host", host.get_name(), fmt::format("{}", host.get_speed()),
                                  std::to_string(host.get_core_count()),
                                  watts.at(std::min<std::size_t>(host.get_pstate(), watts.size() - 1))};
  for (const auto* zone = host.get_netpoint()->get_englobing_zone(); zone != nullptr; zone = zone->get_parent())
    fields.push_back(zone->get_name());
  write_fields(fields);
}

void describe(const simgrid::s4u::Link& link, const SimGridFile::WrittenBandwidth& written) {
  using Policy = simgrid::s4u::Link::SharingPolicy;
  using Sharing = SimGridFile::Link::Sharing;
  Sharing sharing = link.get_sharing_policy() == Policy::FATPIPE ? Sharing::fat_pipe : Sharing::shared;
  double bandwidth = link.get_bandwidth();
  if (link.get_sharing_policy() == Policy::WIFI) {
    sharing = Sharing::wifi;
    bandwidth = xbt_parse_get_bandwidths("", 0, written(link.get_name()), "bandwidth").at(0);
  }
  write_fields({"link", link.get_name(), fmt::format("{}", bandwidth), fmt::format("{}", link.get_latency()),
                std::to_string(static_cast<int>(sharing))});
}

std::string route_between(const NetPoint* from, const NetPoint* to, const LinkNumbers& numbers) {
  if (from == to) return "";
  std::vector<simgrid::kernel::resource::StandardLinkImpl*> links;
  try {
    simgrid_version::Zone::get_global_route(from, to, links, nullptr);
  } catch (const std::exception&) {
    links.clear();  // zones differ in how they say that there is none
  }
  if (links.empty()) return std::string(no_route);
  std::string text;
  for (const auto* link : links) {
    if (const auto number = numbers.find(link); number != numbers.end()) text += std::to_string(number->second) + ' ';
  }
  return text;
}

void list_possible_gateways(const simgrid::s4u::Engine& engine) {
  std::vector<std::string> fields{"no gateway"};
  for (const NetPoint* point : engine.get_all_netpoints()) {
    if (!point->is_netzone()) fields.push_back(point->get_name());
  }
  std::sort(fields.begin() + 1, fields.end());
  write_fields(fields);
}

/// Returns the hosts in the order of the file.
std::vector<const NetPoint*> load(simgrid::s4u::Engine& engine, const std::string& text) {
  if (memfd_create("platform", 0) != STDERR_FILENO + 1) throw std::runtime_error("there is no file descriptor for it");
  write_file(path, text);
  // A host's own signal comes when it is sealed, which for a cluster is in the order of the names.
  static std::vector<const NetPoint*> points;
  NetPoint::on_creation.connect([](const NetPoint& point) {
    if (!point.is_host()) return;
    if (points.size() == limits::simgrid_hosts)
      throw std::runtime_error(fmt::format("it has more than the limit of {} hosts", limits::simgrid_hosts));
    points.push_back(&point);
  });
  engine.load_platform(std::string(path));
  engine.seal_platform();
  return points;
}

}  // namespace

int serve(const std::string& text, const std::string& gateway, const SimGridFile::WrittenBandwidth& written) {
  if (SimGridWorld::is_started()) throw std::runtime_error("it has run a simulation in this process already");
  const rlimit no_core_file{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);
  dup2(STDOUT_FILENO, STDERR_FILENO);
  xbt_log_control_set("root.thresh:error root.fmt:%m%n");
  simgrid::s4u::Engine& engine = *new simgrid::s4u::Engine("kumosim");  // the process ends without cleaning up
  std::vector<const NetPoint*> ends = load(engine, text);
  for (const NetPoint* end : ends) describe(*engine.host_by_name(end->get_name()));
  ends.push_back(gateway.empty() && !ends.empty() ? ends[0] : engine.netpoint_by_name_or_null(gateway));
  if (!gateway.empty() && (ends.back() == nullptr || ends.back()->is_netzone())) list_possible_gateways(engine);
  LinkNumbers numbers;
  for (const simgrid::s4u::Link* link : engine.get_all_links()) {
    if (link->get_name() == "__loopback__") continue;
    numbers.emplace(link->get_impl(), numbers.size());
    describe(*link, written);
  }
  write_fields({});
  std::size_t from = 0;
  std::size_t first = 0;
  std::size_t count = 0;
  while (std::fflush(stdout) == 0 && std::cin >> from >> first >> count) {
    for (std::size_t to = first; to < first + count; ++to)
      fmt::print("{}{}\n", mark, route_between(ends.at(from), ends.at(to), numbers));
  }
  return 0;
}

}  // namespace kumosim::loader
