#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>

#include "model/health.hpp"
#include "model/ledger.hpp"
#include "model/placement.hpp"
#include "policy/registry.hpp"

namespace kumosim {

/// One replica of a deployment that is to be placed while the others stay.
struct Vacancy {
  std::size_t replica = 0;
  std::vector<const Replica*> siblings;
};

/// What a mapping must do without, since an earlier one that used it could not be connected.
struct Avoided {
  std::set<LinkId> links;  ///< with the devices behind them
  std::set<DeviceId> devices;

  [[nodiscard]] bool contains(const Platform& platform, DeviceId device) const;
};

/// The work of giving each instance of an application a device, once sites and variants are chosen.
class Mapping {
public:
  /// What has been taken of each device so far. It is all zero between mappings.
  struct Scratch {
    std::vector<Resources> taken;
    std::vector<double> offered;
  };
  struct Context {
    const Platform& platform;
    const Health& health;
    const Ledger& ledger;
    const Application& application;
    const InvocationPlan& plan;
    const Request& request;
    Scratch& scratch;
    const Avoided& avoided;
    const Vacancy* vacancy = nullptr;
  };
  using Devices = std::span<const DeviceId>;
  /// The devices that an instance may have.
  struct Eligible {
    Devices devices;
    std::span<const PoolId> pools;  ///< unless empty, only those of these pools
    bool is_on_any_node = false;    ///< of its site, so that it may be laid out over a fabric
    bool is_unordered = false;      ///< they are all that their pools have, and no pool is to be filled first
  };
  enum class Packed { all, impossible, unknown };
  /// The instances that are on one node with a leader and have no device yet.
  struct Group {
    std::size_t leader = 0;
    SmallVector<std::size_t, 9> open;
    NodeId node;  ///< valid if another of them has one
  };
  /// Lower is better. A device that scores 0 is taken without looking further.
  using Score = std::function<double(std::size_t instance, DeviceId device)>;

  /// Instances are numbered through all the replicas, and `eligible` lists the devices for each. Instances that have a
  /// device keep it.
  Mapping(const Context& context, Placement& placement, std::span<const Eligible> eligible);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  [[nodiscard]] const Platform& platform() const { return context_.platform; }
  [[nodiscard]] const Health& health() const { return context_.health; }
  [[nodiscard]] const Application& application() const { return context_.application; }
  [[nodiscard]] const Request& request() const { return context_.request; }
  [[nodiscard]] std::size_t size() const { return bindings_.size(); }
  [[nodiscard]] DeviceId device(std::size_t instance) const { return bindings_[instance]->device; }
  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] const Variant& variant(std::size_t instance) const { return *variants_[instance]; }
  [[nodiscard]] const Eligible& eligibility(std::size_t instance) const { return eligible_[instance]; }
  [[nodiscard]] Devices eligible(std::size_t instance) const { return eligible_[instance].devices; }
  [[nodiscard]] const Demand& demand(std::size_t instance, DeviceId device) const {
    return variants_[instance]->demands[platform().devices[device].type];
  }
  /// What would be left of one dimension of a device.
  [[nodiscard]] Amount free(DeviceId device, std::size_t dimension) const {
    const Amount left = context_.ledger.free(device)[dimension];
    if (bindings_.size() > 1) return left - context_.scratch.taken[device][dimension];
    return bindings_[0]->device == device ? left - demand(0, device).claim[dimension] : left;
  }

  [[nodiscard]] bool fits(std::size_t instance, DeviceId device) const;
  void assign(std::size_t instance, DeviceId device);
  void unassign(std::size_t instance);
  /// Gives each instance that has no device its best one, in order. Returns false if one finds none.
  bool fill(const Score& score);
  [[nodiscard]] Group group_of(std::size_t instance) const;
  /// Gives each its best device of the node, and returns the sum of their scores: infinity if one finds none.
  double fill_node(std::span<const std::size_t> instances, NodeId node, const Score& score);
  /// Whether an instance can do without a device: a spare that has none to choose from has been used up.
  [[nodiscard]] bool may_stay_open(std::size_t instance) const {
    return application().task_of(instance).spare && eligible(instance).empty();
  }
  /// Maps these instances anew by trying the ways to pack them, the largest first, for a limited number of steps.
  Packed pack(std::vector<std::size_t> instances);
  /// Takes the first device that fits; among devices that are not reserved, the least loaded, and of those the one with
  /// the fewest tenants.
  [[nodiscard]] double first_free_score(DeviceId device) const;

  /// The same, but among reserved devices the one that would be left with the least.
  [[nodiscard]] double tightest_score(std::size_t instance, DeviceId device) const;

  /// The sum of first_free_score() over the devices of these instances: 0 unless some are shared.
  [[nodiscard]] double load_met(std::span<const std::size_t> instances) const;

  /// Those that have no device.
  [[nodiscard]] std::vector<std::size_t> open_instances() const;
  /// The pairs of instances that a connection joins.
  [[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> joined_instances() const;
  /// The instances that are alone on their nodes and can run on a board of this fabric, in order.
  [[nodiscard]] std::vector<std::size_t> instances_for(const Fabric& fabric) const;
  /// The fabrics of the site at which the first open instance may run.
  [[nodiscard]] IdRange<FabricId> fabrics() const;

private:
  template <class Range>
  double take_best(std::size_t instance, const Range& devices, const Score& score);
  [[nodiscard]] bool is_eligible(std::size_t instance, DeviceId device) const;
  [[nodiscard]] bool compete(const std::vector<std::size_t>& instances) const;
  [[nodiscard]] std::vector<DeviceId> unlike_devices(std::size_t instance, bool nodes_matter, DeviceId first) const;
  bool fill_together(const Group& group, const Score& score);
  [[nodiscard]] std::size_t first_of_replica(std::size_t instance) const {
    return instance - instance % application().graph.instances.size();
  }
  [[nodiscard]] double load_of(std::size_t instance, DeviceId device) const;
  [[nodiscard]] bool crowds_a_sibling(std::size_t instance, NodeId node) const;

  const Context& context_;
  SmallVector<Binding*, 8> bindings_;
  std::span<const Eligible> eligible_;
  SmallVector<const Variant*, 8> variants_;
  std::multimap<std::size_t, std::size_t> spread_;  // from a node to the instances on it that want no sibling there
};

using Eligibility = SmallVector<Mapping::Eligible, 8>;

/// Chooses among the like devices of a site.
class MappingPolicy : public Policy {
public:
  using Kind = MappingPolicy;
  static constexpr const char* kind = "mapping";

  /// Called before all else. Neither stays where it is.
  virtual void begin(const Platform& /*platform*/, const Workload& /*workload*/, Random /*random*/) {}
  /// Whether it is to choose among all nodes of a site that give a task the same, rather than within each group.
  [[nodiscard]] virtual bool compares_groups() const { return false; }
  /// Returns whether every instance now has a device.
  virtual bool map(Mapping& mapping) = 0;
};

/// Gives the instances that can run on a fabric boards near each other. Returns false if no fabric has room for them.
bool map_compactly(Mapping& mapping);
bool fill_first_free(Mapping& mapping);

}  // namespace kumosim
