#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/platform.hpp"

namespace kumosim {

/// A time or size: a constant or random part, and a part proportional to the invocation's input.
struct Work {
  Distribution base;
  double per_input = 0;

  [[nodiscard]] double mean(double input) const { return base.mean() + per_input * input; }
  double draw(double input, Random& random) const { return base.draw(random) + per_input * input; }
};

/// What a variant takes of one type of device.
struct Demand {
  bool runs = false;
  Resources needs{};
  Resources claim{};    ///< what placing it reserves
  double fraction = 0;  ///< of the device, for price and for use of a reserved device
  double load = 1;      ///< of the device's compute, while it runs
};

/// A way to run a task on one kind of device.
struct Variant {
  Name device;
  std::vector<Name> models;
  Resources needs{};
  Work time;
  double load_time = 0;
  std::vector<Demand> demands;  ///< by device type; set by prepare()
};

struct Batching {
  std::size_t size = 1;
  double wait = 0;
  double time_per_item = 0;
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

  // Set by prepare().
  TaskId leader;  ///< the task that it shares nodes with
  bool at_source = false;
  std::optional<IdRange<SiteId>> sites;
};

struct Flow {
  Name from;
  Name to;
  std::string pattern;
  std::uint32_t stream = 0;  ///< flows of one stream carry the same data, and can share a multicast
  Work size;
  double bandwidth = 0;  ///< reserved for each connection; 0 to share what is left

  // Set by prepare().
  std::size_t pieces = 1;  ///< into which its size is divided
  bool multicast = false;
};

/// One part of one task.
struct Instance {
  TaskId task;
  std::uint32_t part = 0;
  std::uint32_t inputs = 0;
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
};

/// Times in seconds from the first, in order, each with an input size or a negative number.
class TimeStream {
public:
  struct Entry {
    double time;
    double input;
  };
  virtual ~TimeStream() = default;
  virtual std::optional<Entry> next() = 0;
};

/// How each deployment is invoked.
struct InvocationPlan {
  enum class Kind { none, open_loop, closed_loop, trace };

  Kind kind = Kind::none;
  Distribution gap;  ///< between arrivals, or a client's think time
  std::size_t clients = 0;
  std::size_t count = unlimited;
  double start = 0;
  double duration = infinity;
  Name from;
  std::function<std::unique_ptr<TimeStream>()> open_trace;
  Location where;

  // Set by prepare().
  enum class Origin { source, group, site, listed } origin = Origin::source;
  std::vector<Place> origins;
};

struct Application {
  Name name;
  std::vector<Task> tasks;
  std::vector<Flow> flows;
  Distribution input;
  std::size_t replicas = 1;
  std::vector<Name> replica_places;
  Name dispatch{"round-robin", {}};
  Name mapping;
  std::size_t workers = 1;
  std::size_t queue = unlimited;
  std::size_t retries = 0;
  double state = 0;
  double downtime = 0;
  Name fallback;
  InvocationPlan invocations;

  ApplicationId family;  ///< the declared application, if this one is a request's variation of it
  ApplicationId fallback_id;

  // Set by prepare(). Instances and connections are those of one replica, instances in an order in which data flows
  // forward. Connections are sorted by sender, the source first.
  std::vector<Instance> instances;
  std::vector<Connection> connections;
  std::vector<InstanceId> unfed;  ///< those that start with the invocation, as no flow leads to them
  std::vector<IdRange<SiteId>> replica_sites;
  std::uint32_t source_outputs = 0;
  bool reserves_bandwidth = false;
  std::array<double, dimension_count> least_claim{};  ///< in all, wherever it runs

  /// Derives the fields above. Throws InputError for unknown names and cycles.
  void prepare(const Platform& platform);

  [[nodiscard]] std::size_t instance_count() const { return replicas * instances.size(); }
  [[nodiscard]] const Task& task_of(std::size_t instance) const {
    return tasks[instances[instance % instances.size()].task];
  }
};

}  // namespace kumosim
