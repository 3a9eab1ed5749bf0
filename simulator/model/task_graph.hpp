#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/platform.hpp"
#include "model/variant.hpp"

namespace kumosim {

struct Batching {
  std::size_t size = 1;
  double wait = 0;
  double time_per_item = 0;
};

/// A step of a collective, as connections between the parts of one task.
struct Exchange {
  IdRange<ConnectionId> connections;
  std::vector<std::pair<ConnectionId, ConnectionId>> of_rank;  ///< on which it sends and receives, if it does
  std::uint32_t times = 1;
  bool sender_waits = true;
};

/// Tasks that an invocation goes through several times, with the flows between them. A round begins when all of the
/// one before has ended. What comes in feeds the first round, and what goes out leaves in the last.
struct Repeat {
  std::vector<Name> tasks;  ///< none for all
  std::size_t times = 1;
  Location where;
  std::vector<InstanceId> instances;  ///< in order; set by prepare()
};

struct Task {
  Name name;
  std::vector<Variant> variants;
  std::size_t parts = 1;  ///< that all work on each invocation; its key is `replicas`
  bool on_every_node = false;
  bool spread = false;
  bool spare = false;
  Name with;
  Name at;
  std::size_t concurrency = unlimited;
  Batching batch;
  double state = 0;  ///< that each part takes along when it moves

  // Set by prepare().
  TaskId leader;  ///< the task that it shares nodes with
  bool at_source = false;
  std::optional<IdRange<SiteId>> sites;
  std::uint32_t first_instance = 0;
  RepeatId repeat;
  std::size_t rounds = 1;
  std::vector<Exchange> exchanges;  ///< that follow its run, before its flows are sent
};

/// Whether a reserved transfer crosses its links one after another, or all at once.
enum class Forwarding : std::uint8_t { store_and_forward, cut_through };

struct Flow {
  Name from;
  Name to;
  std::string pattern;
  std::uint32_t stream = 0;  ///< flows of one stream carry the same data, and can share a multicast
  Work size;
  double bandwidth = 0;  ///< reserved for each connection; 0 to share what is left
  Forwarding forwarding = Forwarding::store_and_forward;

  // Set by prepare().
  bool multicast = false;
  bool has_many_connections = false;

  [[nodiscard]] bool is_collective() const;
};

/// One part of one task.
struct Instance {
  TaskId task;
  std::uint32_t part = 0;
  std::uint32_t inputs = 0;
  std::uint32_t inputs_from_outside = 0;  ///< of its repeat
  std::uint32_t first_output = 0;
  std::uint32_t outputs = 0;
  InstanceId leader;
  SmallVector<InstanceId, 2> followers;
};

/// One sender and one receiver of a flow. An end that is not valid is the request's source.
struct Connection {
  std::uint32_t flow = 0;
  InstanceId from;
  InstanceId to;
  std::uint32_t pieces = 1;  ///< into which its flow's size is divided
  std::uint32_t wave = 0;    ///< the same for those of a flow that are under way together
  bool leaves_repeat = false;
  std::uint32_t times = 1;  ///< that it is used in each round

  [[nodiscard]] bool has_source() const { return !from.valid() || !to.valid(); }
};

/// What one invocation does: its tasks, and the data that flows between them.
struct TaskGraph {
  std::vector<Task> tasks;
  std::vector<Flow> flows;
  std::vector<Repeat> repeats;
  bool is_gang = false;  ///< its tasks all work side by side, as a job's do, and its flows carry nothing

  // Set by prepare(). Instances are in an order in which data flows forward. Connections are sorted by sender, the
  // source first, and those of collectives follow.
  std::vector<Instance> instances;
  std::vector<Connection> connections;
  std::vector<InstanceId> unfed;  ///< those that start with the invocation, as no flow leads to them
  std::uint32_t source_outputs = 0;
  std::uint32_t first_of_collectives = 0;
  bool reserves_bandwidth = false;
  bool has_loops = false;     ///< a repeat or a collective
  bool has_branches = false;  ///< so that two of its runs or transfers can be under way at once
  bool is_random = false;     ///< in a time or size
  bool uses_input = false;
  std::size_t steps_a_round = 0;  ///< runs and transfers, without repeats

  /// Derives the fields above. Adds unknown names to `errors`, and throws InputError if it has any, or for a cycle.
  /// `name` and `replicas` are those of its application.
  void prepare(const Platform& platform, const Name& name, std::size_t replicas, Diagnostics& errors);

  [[nodiscard]] const Task& task_of(std::size_t instance) const { return tasks[instances[instance].task]; }
  [[nodiscard]] const Flow& flow_of(std::size_t connection) const { return flows[connections[connection].flow]; }
  /// Whether it follows another task to its nodes, or is followed.
  [[nodiscard]] bool shares_nodes(const Task& task) const {
    return task.parts > 0 &&
           (instances[task.first_instance].leader.valid() || !instances[task.first_instance].followers.empty());
  }
  /// Whether all its tasks are on one node.
  [[nodiscard]] bool is_on_one_node() const {
    const InstanceId leader = instances[0].leader;
    return instances[leader.valid() ? leader : InstanceId(0)].followers.size() + 1 == instances.size();
  }
  /// Of one transfer.
  [[nodiscard]] double mean_bytes(std::size_t connection, double input) const {
    return flow_of(connection).size.mean(input) / connections[connection].pieces;
  }
  /// Of all its transfers.
  [[nodiscard]] double bytes_an_invocation(std::size_t connection, double input) const {
    const Connection& joined = connections[connection];
    const std::size_t rounds = joined.leaves_repeat ? 1 : task_of(joined.from).rounds;
    return mean_bytes(connection, input) * joined.times * static_cast<double>(rounds);
  }
};

}  // namespace kumosim
