#include "policy/command.hpp"

#include <fmt/format.h>

#include "policy/conversation.hpp"

namespace kumosim {
namespace {

using Json = nlohmann::json;

/// JSON has no infinity; the library writes null for it.
Json describe(const Request& request, const ClusterView& cluster) {
  Json json = Json::object();
  json["id"] = std::size_t{request.id};
  json["application"] = cluster.workload().application_of(request).name.text;
  json["source"] = name_of(cluster.platform(), request.source);
  json["minimize"] = cluster.objective(request).name;
  json["max_response_time_s"] = request.max_response_time;
  json["max_price_per_month"] = request.max_price;
  json["estimate_s"] = request.estimate;
  return json;
}

Json describe(const Placement& placement, const Request& request, const ClusterView& cluster) {
  Json json = Json::object();
  json["site"] = name_of(cluster.platform(), placement.site);
  json["tier"] = cluster.platform().tier_of(placement.site).name.text;
  json["device"] = name_of(cluster.platform(), placement.first_device());
  json["hops"] = placement.hops;
  json["response_time_s"] = placement.metrics.response_time;
  json["price_per_month"] = placement.metrics.price;
  json["energy_j"] = placement.metrics.energy;
  json["objective"] = cluster.objective(request).of(placement.metrics);
  json["free_share"] = free_share(cluster.platform(), cluster.ledger, cluster.planner.empty_ledger(), placement);
  json["overloaded"] = placement.metrics.overload > 0;
  return json;
}

Json describe(const std::vector<Placement>& candidates, const Request& request, const ClusterView& cluster) {
  Json list = Json::array();
  for (const Placement& candidate : candidates) list.push_back(describe(candidate, request, cluster));
  return list;
}

class PlacementCommand final : public PlacementPolicy {
public:
  explicit PlacementCommand(Command command) : conversation_(std::move(command), kind) {}

  void finish() override { conversation_.finish(); }

  Decision place(const Request& request, const ClusterView& cluster) override {
    std::vector<Placement> candidates = cluster.candidates(request);
    if (candidates.empty()) return Decision::wait();
    Json question{{"type", "place"}, {"time_s", cluster.now}};
    question["request"] = describe(request, cluster);
    question["candidates"] = describe(candidates, request, cluster);
    const Json answer = conversation_.ask(question, cluster, "request " + std::to_string(request.id));
    if (answer.contains("place"))
      return Decision::place(
          std::move(candidates[conversation_.index(answer["place"], candidates.size(), "candidate")]));
    if (answer.contains("reject") && answer["reject"] == true) return Decision::reject();
    if (answer.contains("wait") && answer["wait"] == true) return Decision::wait();
    conversation_.refuse("which has none of place, wait and reject");
  }

private:
  Conversation conversation_;
};

class ReconfigurationCommand final : public ReconfigurationPolicy {
public:
  explicit ReconfigurationCommand(Command command) : conversation_(std::move(command), kind) {}

  void finish() override { conversation_.finish(); }

  Proposal reconfigure(const Round& round, const ClusterView& cluster) override {
    if (round.targets.empty()) return {};
    Json question{{"type", "reconfigure"}, {"time_s", cluster.now}, {"targets", Json::array()}};
    std::map<std::size_t, std::vector<Placement>> offered;
    Ledger ledger = cluster.ledger;
    for (const RequestId id : round.targets) {
      const Deployment& target = cluster.deployments[id];
      ledger.release(target.placement.claims);
      std::vector<Placement>& candidates = offered[id] = cluster.with(ledger).candidates(target.request);
      ledger.reserve(target.placement.claims);
      std::erase_if(candidates,
                    [&](const Placement& other) { return !other.is_move_from(target.placement, cluster.platform()); });
      question["targets"].push_back({{"request", describe(target.request, cluster)},
                                     {"current", describe(target.placement, target.request, cluster)},
                                     {"candidates", describe(candidates, target.request, cluster)}});
    }
    const Json answer = conversation_.ask(
        question, cluster,
        fmt::format("the round of requests {} to {}", offered.begin()->first, offered.rbegin()->first));
    if (!answer.contains("moves") || !answer["moves"].is_array()) conversation_.refuse("which has no list of moves");
    Proposal proposal;
    for (const Json& move : answer["moves"]) {
      if (!move.is_object() || !move.contains("request") || !move.contains("place"))
        conversation_.refuse("in which a move lacks request or place");
      const auto target = offered.find(conversation_.index(move["request"], SIZE_MAX, "request"));
      if (target == offered.end())
        conversation_.refuse(
            fmt::format("in which request {} is not a target, or is moved twice", move["request"].dump()));
      const Deployment& moved = cluster.deployments[target->first];
      Placement to = target->second[conversation_.index(move["place"], target->second.size(), "candidate")];
      ledger.release(moved.placement.claims);
      // An earlier move may have taken the very device; another at the same site does as well.
      for (Placement& other :
           ledger.fits(to.claims) ? std::vector<Placement>() : cluster.with(ledger).candidates(moved.request)) {
        if (!other.is_move_from(to, cluster.platform())) to = std::move(other);
      }
      offered.erase(target);
      if (!ledger.fits(to.claims) && move.value("if_room", Json()) == true) {
        ledger.reserve(moved.placement.claims);
        continue;
      }
      if (!ledger.fits(to.claims))
        conversation_.refuse(fmt::format("but moving request {} would exceed a capacity at {}",
                                         std::size_t{moved.request.id}, name_of(cluster.platform(), to.site)));
      ledger.reserve(to.claims);
      proposal.moves.push_back({moved.request.id, std::move(to)});
    }
    return proposal;
  }

private:
  Conversation conversation_;
};

}  // namespace

std::unique_ptr<PlacementPolicy> placement_by_command(Command command) {
  return std::make_unique<PlacementCommand>(std::move(command));
}
std::unique_ptr<ReconfigurationPolicy> reconfiguration_by_command(Command command) {
  return std::make_unique<ReconfigurationCommand>(std::move(command));
}

}  // namespace kumosim
