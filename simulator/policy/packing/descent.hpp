#pragma once

#include "policy/packing/fragmentation.hpp"
#include "policy/packing/node_filling.hpp"

namespace kumosim {

/// A mapping policy that takes the node and the GPUs on which some measure of waste rises least.
class Descent : public MappingPolicy, private NodeRanking {
public:
  void begin(const Platform& platform, const Workload& workload, Random random) override;
  [[nodiscard]] bool compares_groups() const final { return true; }
  bool map(Mapping& mapping) final { return fill_best_nodes(mapping, *this); }

protected:
  explicit Descent(Fragmentation::Settings settings) : settings_(settings) {}

  [[nodiscard]] const Fragmentation& fragmentation() const { return fragmentation_; }
  [[nodiscard]] virtual bool breaks_ties_at_random() const { return false; }
  /// In GPUs.
  [[nodiscard]] virtual double waste_of(const GpuRoom& room) const = 0;
  /// Of a node on which the waste rises by so much, and that is left with this room. Lower is better.
  [[nodiscard]] virtual double score_of(double rise, double room) const = 0;

private:
  double place(Mapping& mapping, std::span<const std::size_t> instances, NodeId node) final;
  [[nodiscard]] double waste_on(const Mapping& mapping, NodeId node) const;
  bool place_one(Mapping& mapping, std::size_t instance, NodeId node) const;

  Fragmentation::Settings settings_;
  Fragmentation fragmentation_;
  RoomScale scale_;
};

}  // namespace kumosim
