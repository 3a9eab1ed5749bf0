#include "support.hpp"

namespace kumosim::test {
namespace {

/// Sixteen boards on cables of 1 MB/s, each of which sends 1 MB to every other.
const std::string exchange_on_fabric = R"(
platform:
  sites:
    hall:
      nodes: {host: {count: 16, devices: {kind: gpu, sharing: time-shared}}}
      fabrics: {net: {topology: "fat-tree:4x4", members: host, cable: {bandwidth: 1 MB/s}}}
workload:
  applications:
    a:
      tasks: {send: {device: gpu, replicas: per-node}, take: {device: gpu, replicas: per-node, with: send}}
      flows: {from: send, to: take, size: 256 MB, pattern: all-to-all}
      retries: 1
  invocations: {count: 1}
  requests: {count: 1}
)";

/// The most paths of an all-to-all that take one arc.
std::size_t heaviest_arc(const Topology& topology) {
  const FabricPaths paths(topology);
  std::vector<std::size_t> loads(2 * topology.cables().size());
  for (std::size_t from = 0; from < topology.boards(); ++from) {
    for (std::size_t to = 0; to < topology.boards(); ++to) {
      std::size_t at = from;
      const FabricPaths::Arcs arcs = paths.usual(from, to);
      for (const std::uint32_t arc : arcs) {
        if (topology.tail(arc) != at) FAIL("a path is broken");
        at = topology.head(arc);
        ++loads[arc];
      }
      if (at != to || arcs.size() != topology.distance(from, to)) FAIL("a path is not a shortest one");
    }
  }
  return std::ranges::max(loads);
}

}  // namespace

TEST_CASE("shapes have the boards, switches and cables of their definitions") {
  struct Counts {
    const char* shape;
    std::size_t boards;
    std::size_t switches;
    std::size_t cables;
  };
  // The fat tree of 4-port switches has 8 + 8 + 4 of them. The dragonfly has 6 cables in a group, and 36 between
  // groups.
  for (const Counts& expected : {Counts{"fat-tree:2x2x4", 16, 20, 48},
                                 {"fat-tree:16x16", 256, 32, 512},
                                 {"Fat_Tree:8x4/2", 32, 6, 40},
                                 {"dragonfly:2x4x9", 72, 36, 72 + 54 + 36},
                                 {"dragonfly:1x2x3/2", 6, 6, 6 + 3 + 6},
                                 {"torus:4x4x4", 64, 0, 192},
                                 {"torus:2x2x2x2", 16, 0, 32},
                                 {"mesh:2x3x4", 24, 0, 12 + 16 + 18}}) {
    INFO(expected.shape);
    const Topology topology = make_topology(expected.shape);
    CHECK(topology.boards() == expected.boards);
    CHECK(topology.vertices() == expected.boards + expected.switches);
    CHECK(topology.cables().size() == expected.cables);
  }
  for (const char* bad :
       {"fat-tree:4", "fat-tree:4x4/2x2", "fat-tree:4x4/0", "fat-tree:64x65", "fat-tree:2x2x2/4096x4096",
        "dragonfly:4x4", "dragonfly:1x1x4096", "torus:4x4/2", "torus:4x0x4"}) {
    CHECK_THROWS_AS(make_topology(bad), ValueError);
  }
}

TEST_CASE("an all-to-all loads the busiest cable as its narrowest cut needs") {
  CHECK(heaviest_arc(make_topology("fat-tree:4x4")) == 15);
  CHECK(heaviest_arc(make_topology("fat-tree:4x4x8")) == 127);
  CHECK(heaviest_arc(make_topology("fat-tree:8x4/2")) == 8 * 24 / 2);
  CHECK(heaviest_arc(make_topology("fat-tree:6x5/4")) <=
        1.1 * 6 * 24 / 4);  // six boards do not divide among four spines
  CHECK(heaviest_arc(make_topology("torus:4x4x4")) == 32 * 32 / 32);
  CHECK(heaviest_arc(make_topology("torus:6x8")) == 24 * 24 / 12);
  CHECK(heaviest_arc(make_topology("mesh:4x4")) == 8 * 8 / 4);
  CHECK(heaviest_arc(make_topology("dragonfly:2x4x9")) >= 8 * 8);
}

TEST_CASE("the paths are as even however the boards are numbered and the cables are written") {
  std::vector<Topology::Cable> cables;
  for (std::uint32_t board = 0; board < 16; ++board) cables.emplace_back(board, 16 + board % 4);
  for (std::uint32_t leaf = 0; leaf < 4; ++leaf) {
    for (std::uint32_t spine = 0; spine < 4; ++spine) cables.emplace_back(20 + (spine + leaf) % 4, 16 + leaf);
  }
  CHECK(heaviest_arc(Topology(16, 8, cables, {})) == 15);
}

TEST_CASE("flows go round a switch that has failed") {
  CHECK(run(exchange_on_fabric)["makespan_s"] == near(15));
  // Each leaf sends 48 MB. With one spine left they all take one cable; the retry begins at 1 s.
  const std::string spines = "failures={parts: [hall/net/switch-20, hall/net/switch-21, hall/net/switch-22], at: 1 s}";
  CHECK(run(exchange_on_fabric, {spines})["makespan_s"] == near(1 + 48));
  check_mentions(error_of(exchange_on_fabric, {"failures={parts: hall/net/switch-3, at: 1 s}"}), "unknown part");
}

TEST_CASE("flows from leaf to leaf are spread evenly, whatever the counts and whichever spines fail") {
  const auto heaviest = [](const std::string& shape, std::size_t boards, const std::set<std::size_t>& failed) {
    const Topology topology = make_topology(shape);
    const FabricPaths paths(topology);
    std::vector<bool> is_up;
    for (const auto& [one, other] : topology.cables())
      is_up.push_back(!failed.contains(one) && !failed.contains(other));
    std::vector<std::size_t> loads(2 * is_up.size());
    for (std::size_t to = boards; to < 2 * boards; ++to) {
      for (const std::uint32_t arc : paths.detour(to - boards, to, 0, is_up, topology.distances_to(to, is_up)))
        ++loads[arc];
    }
    return std::ranges::max(loads);
  };
  for (std::size_t boards = 1; boards <= 15; ++boards) {
    for (std::size_t spines = 1; spines <= 5; ++spines)
      CHECK(heaviest(fmt::format("fat-tree:{}x2/{}", boards, spines), boards, {}) == (boards + spines - 1) / spines);
  }
  for (std::size_t one = 10; one < 14; ++one) {
    for (std::size_t other = one + 1; other < 14; ++other) CHECK(heaviest("fat-tree:4x2", 4, {one, other}) == 2);
  }
}

TEST_CASE("every mapping policy keeps to boards that are still joined") {
  for (const std::string policy : {"first-free", "best-fit", "compact", "min-hops", "path"}) {
    INFO(policy);
    const Changes pair{"policies.mapping=" + policy, "platform.sites.hall.nodes.host.devices.sharing=reserved",
                       "workload.applications.a.tasks={send: {device: gpu}, take: {device: gpu}}",
                       "workload.applications.a.flows={from: send, to: take, size: 2 MB}"};
    for (const std::string failure : {"{parts: hall/net/0-16, at: 0 s}", "{parts: hall/net/switch-16, at: 0 s}"}) {
      Changes changes = pair;
      changes.push_back("failures=" + failure);
      CHECK(run(exchange_on_fabric, changes)["makespan_s"] == near(2));
    }
  }
}

TEST_CASE("circuits cross switches") {
  // A circuit has one of two slots, and so half of 1 MB/s.
  const Result result = run(exchange_on_fabric,
                            {"platform.sites.hall.fabrics.net.stdm={slots: 2}",
                             "workload.applications.a.flows={from: send, to: take, size: 16 MB, pattern: complement}"});
  CHECK(result["makespan_s"] == near(2));
}

}  // namespace kumosim::test
