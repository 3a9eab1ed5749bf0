#include <algorithm>
#include <bit>

#include "audit/check.hpp"

namespace kumosim::audit {
namespace {

/// No resource is promised beyond its capacity, and none is held by what has gone.
class RoomCheck final : public Check {
public:
  explicit RoomCheck(const Evidence& evidence)
      : Check(evidence), held_(platform_.resources.count()), claimed_(held_.size()), by_deployments_(held_.size()) {}

  void deployment_changing(double /*now*/, const Deployment& deployment) override { count(deployment, -1); }

  void deployment_changed(double /*now*/, const Deployment& deployment) override {
    const bool may_hold = std::ranges::any_of(deployment.replicas, &ReplicaStatus::holds_room);
    evidence_.require(may_hold || deployment.placement.claims.empty(), Law::cancelled_holds_nothing,
                      "request {} holds room with no replica", std::size_t{deployment.request.id});
    count(deployment, +1);
    if (deployment.is_moving()) moving_.insert(deployment.request.id);
    if (!deployment.is_moving()) moving_.erase(deployment.request.id);
  }

  void reserved(double /*now*/, const Claims& claims, Holder holder, int sign) override {
    for (const Claim& claim : claims) {
      touched_.push_back(claim.resource);
      sign > 0 ? take(claim) : give_back(claim);
      if (holder == Holder::deployment) by_deployments_[claim.resource] += bits_of(claim) * static_cast<Bits>(sign);
    }
    if (holder == Holder::move) holds_of_moves_ += sign;
  }

  void instant_ended(double /*next*/) override {
    for (const ResourceId resource : touched_) {
      evidence_.require(claimed_[resource] == by_deployments_[resource], Law::cancelled_holds_nothing,
                        "resource {} is reserved for other deployments than claim it", std::size_t{resource});
    }
    touched_.clear();
    evidence_.require(holds_of_moves_ == 0 || !moving_.empty(), Law::cancelled_holds_nothing,
                      "room is held for a move, but nothing moves");
  }

  void conclude(const Report& /*report*/) override {
    instant_ended(infinity);
    evidence_.require(holds_of_moves_ == 0, Law::cancelled_holds_nothing, "{} moves still hold room", holds_of_moves_);
  }

private:
  using Bits = std::uint64_t;  // an amount, or one bit for each slot

  static Bits bits_of(const Claim& claim) { return static_cast<Bits>(claim.amount); }

  void count(const Deployment& deployment, int sign) {
    for (const Claim& claim : deployment.placement.claims) {
      if (ResourceIds::is_gauge(claim.resource)) continue;
      claimed_[claim.resource] += bits_of(claim) * static_cast<Bits>(sign);
      touched_.push_back(claim.resource);
    }
  }

  [[nodiscard]] bool is_within_capacity(ResourceId resource, Bits held) const {
    if (const DeviceId device = platform_.resources.device(resource); device.valid())
      return held <= static_cast<Bits>(platform_.type_of(device).capacity[ResourceIds::dimension(resource)]);
    if (const ChannelId channel = platform_.resources.channel(resource); channel.valid())
      return static_cast<double>(held) <= 8 * platform_.type_of(channel).rate() + 0.5;
    return std::ranges::any_of(platform_.fabrics, [&](const Fabric& fabric) {
      return fabric.slot_words.contains(resource) && static_cast<std::size_t>(std::bit_width(held)) <= fabric.slots;
    });
  }

  void take(const Claim& claim) {
    Bits& held = held_[claim.resource];
    const bool takes_a_slot_twice = platform_.resources.is_slot_word(claim.resource) && (held & bits_of(claim)) != 0;
    held += bits_of(claim);
    evidence_.require(!takes_a_slot_twice && is_within_capacity(claim.resource, held), Law::no_free_work,
                      "resource {} is reserved beyond its capacity", std::size_t{claim.resource});
  }

  void give_back(const Claim& claim) {
    Bits& held = held_[claim.resource];
    const bool is_of_slots = platform_.resources.is_slot_word(claim.resource);
    const bool was_held = is_of_slots ? (held & bits_of(claim)) == bits_of(claim) : held >= bits_of(claim);
    evidence_.require(was_held, Law::no_free_work, "more of resource {} is given back than was taken",
                      std::size_t{claim.resource});
    held -= bits_of(claim);
  }

  std::vector<Bits> held_;
  std::vector<Bits> claimed_;
  std::vector<Bits> by_deployments_;
  std::vector<ResourceId> touched_;
  std::set<RequestId> moving_;
  int holds_of_moves_ = 0;
};

}  // namespace

std::unique_ptr<Check> check_room(const Evidence& evidence) { return std::make_unique<RoomCheck>(evidence); }

}  // namespace kumosim::audit
