#include "input/keys/platform_keys.hpp"

#include <algorithm>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "input/simgrid/site.hpp"
#include "input/tables/time_trace.hpp"

namespace kumosim {
namespace {

const std::vector<std::string> sharing_names{"reserved", "time-shared", "exclusive"};

Value::Declare positive(double& target, Unit unit) {
  return [&target, unit](Value& value) { value.positive(target, unit); };
}

Value::Declare portion(double& target) {
  return [&target](Value& value) {
    value.positive(target, Unit::fraction);
    value.check([&] {
      if (target > 1) throw ValueError("must be at most 100%");
    });
  };
}

void check_name(Value& value, const Name& name) {
  value.check([&] {
    if (name.empty() || name.text.find('/') != std::string::npos)
      throw ValueError("a name must not be empty or hold a slash");
  });
}

void declare_trace(Value& value, std::vector<LinkChange>& trace) {
  fs::path file;
  value.file(file);
  value.list([&](Value& item) {
    LinkChange& change = trace.emplace_back();
    item.key("at", "When the change happens.", change.time, Unit::time, required);
    double bandwidth = 0;
    double latency = 0;
    if (item.key("bandwidth", "From then on; 0 stalls its transfers. Default: as it was.", bandwidth, Unit::bandwidth))
      change.bandwidth = bandwidth;
    if (item.key("latency", "From then on. Default: as it was.", latency, Unit::time)) change.latency = latency;
  });
  value.check([&] {
    if (!file.empty()) trace = load_link_trace(file);
    std::ranges::stable_sort(trace, {}, &LinkChange::time);
  });
}

void declare_link_keys(Value& value, LinkType& link) {
  value.key("bandwidth", "Each way. Without one a link is free and instant.",
            positive(link.bandwidth, Unit::bandwidth));
  value.key("latency", "Added to each transfer.", link.latency, Unit::time);
  value.key("price", "Of all its bandwidth in one direction; a reservation pays its share.", link.price, Unit::price);
  value.key("efficiency", "The share of the bandwidth that carries payload.", portion(link.efficiency));
  value.choice("duplex", "With `half`, both directions share the bandwidth.", link.half_duplex, {"full", "half"});
  value.key("fat_pipe", "Each shared transfer can have all of the bandwidth, as through a switch's backplane.",
            link.fat_pipe);
  value.key("stages", "Steps that each block passes in turn, such as DMA, FIFO and wire.", [&](Value& stages) {
    stages.list([&](Value& item) {
      item.shape("stage", [&](Value& stage) {
        std::string name;
        stage.key("name", "For the reader.", name);
        stage.key("bandwidth", "Of this stage.", positive(link.stages.emplace_back().bandwidth, Unit::bandwidth),
                  required);
        stage.key("latency", "For each block.", link.stages.back().latency, Unit::time);
      });
    });
  });
  value.key("block", "The size of a block; needed with `stages`.", link.block, Unit::size);
  value.key("pipelined", "Whether stages work on different blocks at once.", link.pipelined);
  value.key("trace",
            "Changes over time: a list, or a CSV file with `time_s`, `bandwidth_mbps`, `latency_ms`. Policies plan "
            "with the stated values.",
            [&](Value& trace) { trace.shape("link change", [&](Value& same) { declare_trace(same, link.trace); }); });
  value.check([&] {
    if (!link.stages.empty() && link.block < 1) throw ValueError("a link with stages needs a block size");
    link.prepare();
    const bool traces_bandwidth =
        std::ranges::any_of(link.trace, [](const LinkChange& change) { return change.bandwidth >= 0; });
    if (traces_bandwidth && (link.bandwidth == infinity || !link.stages.empty()))
      throw ValueError("a link whose bandwidth is traced needs a bandwidth, and no stages");
    if (link.rate() * 8 < 1) throw ValueError("a link must carry at least 1 bps");
  });
}

void declare_link(Value& value, LinkType& link) {
  value.shape("link", [&](Value& same) { declare_link_keys(same, link); });
}

Value::Declare optional_link(std::optional<LinkType>& link) {
  return [&link](Value& value) { declare_link(value, link.emplace()); };
}

/// A link to a switch or a parent, which may be an access point.
void declare_access_link(Value& value, LinkType& link) {
  value.include("link", [&](Value& same) { declare_link_keys(same, link); });
  value.key(
      "wifi",
      "`true`, or the name of one of several cells, makes it a [Wi-Fi](network.md#wi-fi) station whose rate is its "
      "`bandwidth`.",
      [&](Value& wifi) {
        wifi.scalar({"flag or name", "false", {}}, [&](const std::string& text) {
          const std::optional<bool> flag = as_flag(text);
          link.cell = !flag ? text : *flag ? "wifi" : "";
        });
      });
  if (link.cell.empty()) return;
  link.half_duplex = true;
  value.check([&] {
    if (link.bandwidth == infinity || !link.stages.empty() || link.fat_pipe)
      throw ValueError("a Wi-Fi station needs a bandwidth, and cannot have stages or be a fat pipe");
  });
}

Value::Declare power_of(Power& power) {
  return [&power](Value& value) {
    value.shape("power", [&](Value& same) {
      same.quantity(power.idle, Unit::power);
      same.key("idle", "While nothing runs.", power.idle, Unit::power);
      if (!same.key("busy", "A node's while any task runs on it; a device's in full use. Default: as idle.", power.busy,
                    Unit::power))
        power.busy = power.idle;
      same.check([&] {
        if (power.busy < power.idle) throw ValueError("busy must not be below idle");
      });
    });
  };
}

void declare_device(Value& value, DeviceType& device) {
  Name kind;
  value.key("kind", "`cpu`, `gpu`, `fpga` or a word of your own.", kind, required);
  device.kind = lower_case(kind.text);
  value.key("model", "For tasks that run only on some models.", device.model);
  value.key("count", "In each node.", [&](Value& count) { count.count(device.count, 1, limits::devices); });
  value.key("capacity", "What tasks can take. Every device also has a `share` of 100%.", [&](Value& capacity) {
    declare_resources(capacity, device.capacity);
    capacity.check([&] {
      if (device.capacity == Resources{}) throw ValueError("must be above zero");
    });
  });
  if (device.capacity[share] == 0) device.capacity[share] = whole;
  value.key("price",
            "Of the whole device; a reservation pays for the largest share that it takes of any dimension, and sharers "
            "pay by use.",
            device.price, Unit::price);
  value.key("speed", "Task times are divided by this.", positive(device.speed, Unit::number));
  value.key("power", "On top of its node's.", power_of(device.power));
  value.choice("sharing",
               "`reserved`: needs are held from placement on. `time-shared`: running tasks split the compute and take "
               "memory as they start. `exclusive`: one task at a time.",
               device.sharing, sharing_names);
  value.choice("when_full", "What a task does if a time-shared device has too little memory left.", device.when_full,
               {"fail", "wait"});
  value.key("slowdown", "The extra time that each further running task costs all of them.", device.slowdown,
            Unit::fraction);
  value.key("clear_time", "To clear the device when a task is placed on it.", device.clear_time, Unit::time);
  value.key("load_time", "To load the task after that.", device.load_time, Unit::time);
  value.key("bus", "The link to its node, such as PCIe.", optional_link(device.bus));
  check_name(value, kind);
}

Value::Declare list_of(std::vector<DeviceType>& devices) {
  return [&devices](Value& value) {
    value.one_or_list(
        [&](Value& item) { item.shape("device", [&](Value& same) { declare_device(same, devices.emplace_back()); }); });
  };
}

void declare_host_additions(Value& value, HostAdditions& added) {
  value.key("cpu", "What the file cannot say of a host's own processor.", [&](Value& cpu) {
    double price = 0;
    double size = 0;
    Sharing sharing = Sharing::time_shared;
    if (cpu.key("price", "As a device's.", price, Unit::price)) added.price = price;
    if (cpu.key("memory", "What tasks can take, beside its cores.", size, Unit::size)) added.memory = size;
    if (cpu.choice("sharing", "As a device's.", sharing, sharing_names)) added.sharing = sharing;
  });
  value.key("devices", "Further ones in each host.", list_of(added.devices));
  value.key("power", "In place of the file's.", [&](Value& power) { power_of(added.power.emplace())(power); });
}

/// Returns whether a file is named.
bool declare_simgrid_source(Value& value, SimGridSource& source) {
  const bool is_given = value.key("simgrid",
                                  "A [SimGrid platform](simgrid.md#reading-a-platform), as one more site. A path that "
                                  "ends in `.xml` stands for this.",
                                  source.file);
  value.key(
      "gateway",
      "Its host or router at which data from the site itself, and from other sites, enters. Default: the first host.",
      source.gateway);
  value.key("hosts", "What to add to its hosts, by zone, cluster, name or a pattern such as `node-1*`.",
            [&](Value& hosts) {
              hosts.entries([&](const Name& name, Value& entry) {
                source.additions.emplace_back().hosts = name;
                declare_host_additions(entry, source.additions.back());
              });
            });
  return is_given;
}

void declare_node(Value& value, NodeType& node) {
  node.numbered =
      value.key("count", "In each site.", [&](Value& count) { count.count(node.count, 0, limits::devices); });
  value.key("devices", "In each node.", list_of(node.devices));
  value.key("power", "Without its devices.", power_of(node.power));
  value.key("nic", "The link to its rack or site switch.",
            [&](Value& nic) { declare_access_link(nic, node.nic.emplace()); });
  value.key("software_limit", "The most that its software can send, and receive.",
            positive(node.software_limit, Unit::bandwidth));
  value.key("rack", "Puts the nodes in racks, each with a switch.", [&](Value& rack) {
    rack.key(
        "size", "Nodes in a rack.", [&](Value& size) { size.count(node.rack_size, 1); }, required);
    rack.key("uplink", "From each rack to the site switch.",
             [&](Value& link) { declare_link(link, node.rack_uplink); });
  });
  check_name(value, node.name);
}

void declare_stdm(Value& value, Stdm& stdm) {
  value.key("lanes", "In each cable; `cable.bandwidth` is that of one.",
            [&](Value& lanes) { lanes.count(stdm.lanes, 1, 16); });
  value.key("slots",
            "Of each lane, for the whole run. Default: the fewest with which all requests fit, at once and each alone.",
            [&](Value& slots) { slots.count(stdm.slots, 1, Stdm::most_slots); });
  value.key("max_slots", "The most that the switches can hold.",
            [&](Value& slots) { slots.count(stdm.max_slots, 1, Stdm::most_slots); });
  value.key("payload", "The share of a word that is payload.", portion(stdm.payload));
  value.key("word", "What a slot carries. Each switch delays a word by one frame of slots.", stdm.word, Unit::size);
  value.check([&] {
    if (stdm.slots > stdm.max_slots)
      throw ValueError(std::to_string(stdm.slots) + " slots are more than max_slots, " +
                       std::to_string(stdm.max_slots));
  });
}

void declare_cable(Value& value, std::vector<Topology::Cable>& cables) {
  std::vector<std::size_t> ends;
  value.list([&](Value& end) { end.count(ends.emplace_back(), 0, limits::boards - 1); });
  value.check([&] {
    if (ends.size() != 2) throw ValueError("a cable is a pair of board numbers, as [0, 1]");
    cables.emplace_back(ends[0], ends[1]);
  });
}

Topology cabled(const std::vector<Topology::Cable>& cables, std::size_t switches) {
  std::size_t vertices = 0;
  for (const auto& [a, b] : cables) vertices = std::max<std::size_t>({vertices, a + 1, b + 1});
  if (switches >= vertices) throw ValueError("the cables join no more than the switches");
  return {vertices - switches, switches, cables, {}};
}

void declare_fabric(Value& value, FabricType& fabric) {
  std::string shape;
  std::vector<Topology::Cable> cables;
  std::size_t switches = 0;
  std::size_t ports = unlimited;
  value.key("topology",
            "As `mesh:8x8`, `torus:4x4x4`, `fat-tree:16x16` or `dragonfly:4x4x9`; see [the shapes](fabrics.md#shapes).",
            shape);
  value.key("cables", "In place of a topology: pairs of board numbers.",
            [&](Value& list) { list.list([&](Value& item) { declare_cable(item, cables); }); });
  value.key("switches", "So many of the highest numbers in `cables` are switches, which are not devices.", switches);
  value.key("members", "The boards in order, as `node-group` or `node-group/kind`.", fabric.members, required);
  value.key("ports", "The most cables that a board takes.", ports);
  value.key(
      "cable", "Each cable.", [&](Value& link) { declare_link(link, fabric.cable); }, required);
  value.key("stdm", "Makes it circuit-switched. Otherwise flows share cables.",
            [&](Value& stdm) { declare_stdm(stdm, fabric.stdm.emplace()); });
  value.check([&] {
    if (shape.empty() == cables.empty()) throw ValueError("give either a topology or cables");
    if (fabric.stdm && fabric.cable.rate() == infinity) throw ValueError("an STDM fabric's cable needs a bandwidth");
    if (fabric.stdm && !(fabric.cable.trace.empty() && fabric.cable.stages.empty() && !fabric.cable.half_duplex &&
                         !fabric.cable.fat_pipe))
      throw ValueError("an STDM fabric's cable cannot have a trace or stages, or be half duplex or a fat pipe");
    if (switches > 0 && cables.empty()) throw ValueError("switches go with cables; a topology has its own");
    fabric.topology = std::make_shared<const Topology>(shape.empty() ? cabled(cables, switches) : make_topology(shape));
    fabric.topology->check_ports(ports);
    fabric.paths = std::make_shared<const FabricPaths>(*fabric.topology);
  });
  check_name(value, fabric.name);
}

template <class Item>
Value::Declare named(std::vector<Item>& items, const char* shape, void (*declare)(Value&, Item&)) {
  return [&items, shape, declare](Value& value) {
    value.entries([&](const Name& name, Value& entry) {
      items.emplace_back().name = name;
      entry.shape(shape, [&](Value& same) { declare(same, items.back()); });
    });
  };
}

void declare_tier(Value& value, Tier& tier) {
  tier.numbered = value.key("count", "Sites in the group, named `<group>-<index>` from 0.",
                            [&](Value& count) { count.count(tier.count, 0, limits::sites); });
  value.key("uplink", "A link to a parent. Children are divided among the parents in order.", [&](Value& uplink) {
    uplink.key("to", "The parents' group, or one site.", tier.parent, required);
    declare_access_link(uplink, tier.uplink);
  });
  value.key("nodes", "Groups of like machines.", named(tier.nodes, "node", declare_node));
  value.key("fabrics", "Networks that join devices directly.", named(tier.fabrics, "fabric", declare_fabric));
  value.key("electricity_price", "As `30/kWh`.", tier.electricity_price, Unit::energy_price);
  value.key("carbon_intensity", "As `450 g/kWh`.", tier.carbon_intensity, Unit::carbon_intensity);
  check_name(value, tier.name);
}

}  // namespace

void declare_resources(Value& value, Resources& resources) {
  value.shape("resources", [&](Value& same) {
    same.scalar({"size, percentage or cores", "", {}}, [&](const std::string& text) {
      const std::string unit = lower_case(unit_of(text));
      if (unit.empty())
        throw ValueError(in_quotes(text) + R"( has no unit; write for example "16 GB", "10%" or "4 cores")");
      const Dimension dimension = unit.ends_with("%") || unit.ends_with("％") ? share
                                  : unit.find("core") != std::string::npos    ? cores
                                                                              : memory;
      resources[dimension] = to_amount(parse_quantity(text, dimensions[dimension].unit).value, dimension);
    });
    constexpr std::array help{"Of the whole device, and so of all that it has.",
                              "Memory.",
                              "Cores; fractions are allowed.",
                              "An FPGA's logic.",
                              "An FPGA's RAM blocks.",
                              "An FPGA's DSP blocks."};
    for (std::size_t d = 0; d < dimension_count; ++d) {
      same.key(dimensions[d].name, help.at(d), [&](Value& amount) {
        double stated = 0;
        amount.quantity(stated, dimensions[d].unit);
        amount.check([&] { resources[d] = to_amount(stated, d); });
      });
    }
  });
}

void declare_extends(Value& value) {
  std::vector<Name> resolved;
  value.key("extends",
            "Files to start from, in order. Mappings are merged, `null` removes a key, and anything else replaces what "
            "was there.",
            resolved);
}

void declare_platform(Value& value, PlatformSpec& platform) {
  declare_extends(value);
  value.key("currency", "Of all prices. A month is 30 days.", platform.currency);
  SimGridSource simgrid;
  const bool has_simgrid = declare_simgrid_source(value, simgrid);
  value.key("sites", "Groups of like sites. Results call a group a tier. Needed unless there is `simgrid`.",
            named(platform.tiers, "site", declare_tier),
            has_simgrid || value.describing() ? Value::Need::optional : required);
  value.key("links", "Links between sites, beside the uplinks. Parallel links are kept.", [&](Value& links) {
    links.one_or_list([&](Value& item) {
      SiteLink& link = platform.links.emplace_back();
      item.key("from", "A site, or every site of a group.", link.from, required);
      item.key("to", "Likewise.", link.to, required);
      item.include("link", [&](Value& same) { declare_link_keys(same, link.type); });
    });
  });
  value.check([&] {
    if (has_simgrid) return add_simgrid_site(simgrid, platform);
    if (!simgrid.gateway.empty() || !simgrid.additions.empty())
      throw ValueError("hosts and gateway need a simgrid file");
  });
}

}  // namespace kumosim
