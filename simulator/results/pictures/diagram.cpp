#include "results/pictures/diagram.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/text.hpp"
#include "model/health.hpp"
#include "results/pictures/palette.hpp"

namespace kumosim {
namespace {

/// A quoted Graphviz string, in which backslashes and entities would otherwise have meanings.
std::string label(const std::vector<std::string>& lines) {
  std::vector<std::string> escaped;
  for (std::string line : lines) {
    std::ranges::replace_if(
        line, [](char c) { return c >= 0 && c < ' '; }, ' ');
    if (!line.empty())
      escaped.push_back(replace_all(replace_all(replace_all(line, "\\", "\\\\"), "\"", "\\\""), "&", "&amp;"));
  }
  return fmt::format("\"{}\"", fmt::join(escaped, "\\n"));
}

std::string describe(const LinkType& link) {
  return (link.rate() == infinity ? "" : format_quantity(link.rate(), Unit::bandwidth)) +
         (link.rate() != infinity && link.latency > 0 ? ", " : "") +
         (link.latency > 0 ? format_quantity(link.latency, Unit::time) : "");
}

std::vector<std::string> contents(const Tier& tier, std::string heading) {
  constexpr std::size_t most_lines = 8;
  std::vector<std::string> lines{std::move(heading)};
  for (const NodeType& node : tier.nodes) {
    std::vector<std::string> devices;
    for (const DeviceType& device : node.devices) {
      const std::string size = kumosim::describe(Resources{0, device.capacity[memory], device.capacity[cores]});
      devices.push_back(fmt::format("{}{}{}", device.count > 1 ? fmt::format("{} ", device.count) : "", device.kind,
                                    size.empty() ? "" : " (" + size + ")"));
    }
    lines.push_back(
        fmt::format("{} × {}{}{}", node.count, node.name.text, devices.empty() ? "" : ": ", fmt::join(devices, ", ")));
  }
  if (lines.size() > most_lines + 1) {
    lines[most_lines] = fmt::format("and {} more kinds of node", lines.size() - most_lines);
    lines.resize(most_lines + 1);
  }
  for (const FabricType& fabric : tier.fabrics)
    lines.push_back(fmt::format("{} fabric {}: {} boards", fabric.stdm ? "STDM" : "packet", fabric.name.text,
                                fabric.topology->boards()));
  return lines;
}

constexpr const char* fonts =
    "graph [fontname=Helvetica, bgcolor=white, pad=0.2];\nnode [fontname=Helvetica, fontsize=12, shape=box, "
    "style=\"rounded,filled\", color=\"#666666\"];\nedge [fontname=Helvetica, fontsize=11, color=\"#888888\"];\n";

/// Who holds the boards and cables of one fabric.
struct Tenancy {
  std::map<std::size_t, std::pair<std::size_t, std::string>> boards;  // a colour, and a task
  std::map<std::size_t, std::size_t> cables;
  std::vector<std::string> applications;
};

Tenancy tenancy_of(const Platform& platform, FabricId id, const Workload& workload, const Outcome& outcome) {
  Tenancy tenancy;
  for (const Deployment& deployment : outcome.deployments) {
    if (deployment.status != Status::running) continue;
    const Application& application = workload.application_of(deployment.request);
    const std::size_t shade = tenancy.applications.size();
    for (std::size_t index = 0; index < deployment.replicas.size(); ++index) {
      const Replica& replica = deployment.placement.replicas[index];
      if (!deployment.replicas[index].is_working()) continue;
      for (std::size_t i = 0; i < replica.bindings.size(); ++i) {
        const DeviceId device = replica.bindings[i].device;
        if (!device.valid() || platform.devices[device].fabric != id) continue;
        tenancy.boards.try_emplace(platform.devices[device].board, shade, application.graph.task_of(i).name.text);
        tenancy.applications.resize(shade + 1,
                                    fmt::format("{} #{}", application.name.text, std::size_t{deployment.request.id}));
      }
      for (std::size_t i = 0; i < replica.routes.size() && tenancy.applications.size() > shade; ++i) {
        if (application.graph.connections[i].has_source()) continue;
        for (const ChannelId channel : replica.routes[i]) tenancy.cables.try_emplace(Platform::link_of(channel), shade);
      }
    }
  }
  return tenancy;
}

/// A fat tree is drawn in levels, each of whose cables leads one further from the boards.
bool has_levels(const Topology& topology) {
  if (topology.vertices() == topology.boards()) return false;
  return std::ranges::all_of(topology.cables(), [&](const Topology::Cable& cable) {
    return cable.first < cable.second && topology.distance(cable.first, 0) != topology.distance(cable.second, 0);
  });
}

const char* layout_of(const Topology& topology) {
  constexpr std::size_t most_cables_to_untangle = 600;
  if (topology.grid().width() > 0) return "layout=neato;";
  if (topology.cables().size() > most_cables_to_untangle)
    return "layout=neato; overlap=scale; outputorder=edgesfirst; maxiter=50;";
  if (has_levels(topology)) return "rankdir=LR; ranksep=2; nodesep=0.05; splines=line; outputorder=edgesfirst;";
  return "layout=neato; overlap=scale; model=circuit; outputorder=edgesfirst; edge [len=1.5];";
}

Diagram draw_fabric(const Platform& platform, FabricId id, const Tenancy& tenancy, const Health& health, double time) {
  const Fabric& fabric = platform.fabrics[id];
  const std::size_t width = fabric.topology().grid().width();
  const auto at = [&](std::size_t board, double right = 0, double down = 0) {
    const std::size_t row = board / width;
    return fmt::format("pos=\"{:.2f},{:.2f}!\"", 1.45 * (static_cast<double>(board % width) + right),
                       -0.95 * (static_cast<double>(row) + down));
  };
  const std::string heading = name_of(platform, id) + (time > 0 ? " at " + format_quantity(time, Unit::time) : "");
  std::string text =
      fmt::format("graph {{\nlabelloc=t; label={}; {}\n{}node [fontsize=11, width=1.15, height=0.55, margin=0.03];\n",
                  label({heading}), layout_of(fabric.topology()), fonts);
  for (std::size_t board = 0; board < fabric.boards.size(); ++board) {
    const auto tenant = tenancy.boards.find(board);
    std::string look = fmt::format("label=\"{}\", fillcolor=white, fontcolor=\"#777777\"", board);
    if (tenant != tenancy.boards.end())
      look = fmt::format("label={}, fillcolor=\"{}\"",
                         label({tenant->second.second, tenancy.applications[tenant->second.first]}),
                         colour(8 + tenant->second.first % 8));
    if (!health.up(fabric.boards[board]))
      look = fmt::format("label=\"{}\\nfailed\", fillcolor=black, fontcolor=white", board);
    text += fmt::format("b{} [{}{}];\n", board, look, width > 0 ? ", " + at(board) : "");
  }
  for (std::size_t vertex = fabric.boards.size(); vertex < fabric.topology().vertices(); ++vertex) {
    const auto is_up = [&](const Topology::Arc& arc) { return health.up(fabric.cables.at(arc.id / 2)); };
    const bool works = std::ranges::any_of(fabric.topology().arcs_from(vertex), is_up);
    text += fmt::format("b{0} [label=\"switch-{0}\", shape=ellipse, {1}];\n", vertex,
                        works ? "fillcolor=\"#eeeeee\"" : "fillcolor=black, fontcolor=white");
  }
  for (std::size_t cable = 0; cable < fabric.cables.count; ++cable) {
    const auto [a, b] = fabric.topology().cables()[cable];
    const auto user = tenancy.cables.find(fabric.cables.at(cable));
    std::string look = user == tenancy.cables.end() ? "color=\"#cccccc\""
                                                    : fmt::format("color=\"{}\", penwidth=4", colour(user->second % 8));
    if (!health.up(fabric.cables.at(cable))) look = "color=black, style=dashed";
    if (width == 0 || a < b) {
      text += fmt::format("b{} -- b{} [{}];\n", a, b, look);
      continue;
    }
    // A cable that wraps round is drawn as a stub at each end.
    const double right = a / width == b / width ? 0.62 : 0;
    const double down = right > 0 ? 0 : 0.62;
    text += fmt::format(
        "s{0}a [shape=point, width=0.04, height=0.04, {1}];\ns{0}b [shape=point, width=0.04, height=0.04, {2}];\nb{3} "
        "-- s{0}a [{5}];\nb{4} -- s{0}b [{5}];\n",
        cable, at(a, right, down), at(b, -right, -down), a, b, look);
  }
  return {"-fabric-" + std::to_string(id), text + "}\n"};
}

}  // namespace

Diagram draw_sites(const Platform& platform) {
  constexpr std::size_t most_boxes = 12;
  const bool folded = platform.sites.size() > most_boxes;
  const bool is_network = platform.spec->links.size() > most_boxes;
  const auto box = [&](std::size_t site) { return folded ? std::size_t{platform.sites[site].tier} : site; };
  std::string text =
      fmt::format("graph {{\n{}\n{}", is_network ? "layout=neato; overlap=false; sep=\"+8\";" : "rankdir=BT;", fonts);
  for (std::size_t site = 0; site < platform.sites.size(); ++site) {
    if (site > 0 && box(site) == box(site - 1)) continue;
    const Tier& tier = platform.tier_of(SiteId(site));
    const std::string heading = folded && tier.count > 1 ? fmt::format("{} × {}{}", tier.count, tier.name.text,
                                                                       tier.nodes.empty() ? "" : ", each with")
                                                         : name_of(platform, SiteId(site));
    text += fmt::format("s{} [label={}, fillcolor=\"{}\"];\n", box(site), label(contents(tier, heading)),
                        tier.nodes.empty() ? "white" : colour(8 + platform.sites[site].tier % 8));
  }
  std::set<std::tuple<std::size_t, std::size_t, const LinkType*>> drawn;
  for (const Link& link : platform.links) {
    if (link.role > Link::Role::site_link || !drawn.emplace(box(link.from), box(link.to), link.type).second) continue;
    text += fmt::format("s{} -- s{} [{}={}];\n", box(link.from), box(link.to), is_network ? "tooltip" : "label",
                        label({" " + describe(*link.type)}));
  }
  return {"", text + "}\n"};
}

std::vector<Diagram> draw_fabrics(const Platform& platform, const Workload& workload, const Outcome& outcome) {
  constexpr std::size_t most_of_a_kind = 2;
  Health health(platform);
  for (const FailureRecord& failure : outcome.failures) {
    if (failure.repaired_at == infinity) health.set(failure.part, true);
  }
  std::vector<Diagram> diagrams;
  std::map<const FabricType*, std::size_t> drawn;
  for (std::size_t id = 0; id < platform.fabrics.size(); ++id) {
    const Fabric& fabric = platform.fabrics[id];
    const bool has_failure = std::ranges::any_of(fabric.cables, [&](LinkId cable) { return !health.up(cable); });
    if (std::size_t& count = drawn[fabric.type]; count == 0 || (has_failure && count < most_of_a_kind)) {
      ++count;
      diagrams.push_back(draw_fabric(platform, FabricId(id), tenancy_of(platform, FabricId(id), workload, outcome),
                                     health, outcome.end));
    }
  }
  return diagrams;
}

}  // namespace kumosim
