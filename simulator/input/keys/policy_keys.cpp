#include "input/keys/policy_keys.hpp"

#include "input/keys/workload_keys.hpp"

namespace kumosim {
namespace {

/// A name alone, or a mapping with `name` and the policy's own keys.
template <class Pointer>
void declare_policy(Value& value, Pointer& policy, const char* usual) {
  using PolicyKind = typename Pointer::element_type;
  const auto name = [&](Value& at) {
    at.scalar({"name", usual, Registry<PolicyKind>::names()}, [&](const std::string& text) {
      policy = Registry<PolicyKind>::make({text, at.where()});
    });
  };
  name(value);
  value.key("name", "See [policies](policies.md).", name);
  if (!value.describing()) return policy->declare(value);
  for (const auto& [known, entry] : Registry<PolicyKind>::entries()) entry.make()->declare(value);
}

template <class PolicyKind>
void declare_command(Value& value, std::unique_ptr<PolicyKind>& policy, PolicyChoices& choices,
                     std::unique_ptr<PolicyKind> (*make)(Command)) {
  Command command;
  const bool given =
      value.key("command", "A program and its arguments, in place of `name`. It runs only with `--allow-commands`.",
                [&](Value& words) {
                  command.folder = words.folder();
                  words.list([&](Value& word) { word.plain(command.words.emplace_back()); });
                  words.check([&] {
                    if (command.words.empty()) throw ValueError("needs a program");
                  });
                });
  if (!given && !value.describing()) return;
  std::string folder;
  value.key("folder", "Where the command runs. Default: beside this file.", folder);
  value.key("timeout", "How long the command may take to answer, and to exit when the run has ended.",
            [&](Value& timeout) { timeout.positive(command.timeout, Unit::time); });
  command.folder = std::filesystem::absolute(command.folder / folder / ".").lexically_normal();
  choices.commands.emplace_back(Name{PolicyKind::kind, value.where()}, command);
  policy = make(std::move(command));
}

void declare_events(Value& value, RoundTriggers& triggers) {
  const auto event = [&](Value& item) {
    item.one_of({"departure", "rejection", "failure"}, "", [&](std::size_t index) {
      (index == 0 ? triggers.on_departure : index == 1 ? triggers.on_rejection : triggers.on_failure) = true;
    });
  };
  event(value);
  value.list(event);
}

void declare_rounds(Value& value, RoundTriggers& triggers, RoundSettings& round) {
  value.key("after", "Requests, placed or not, before any round.", triggers.after);
  value.key("every",
            "A round follows request `after + every`, and so on. With no trigger at all, one follows the last request.",
            triggers.every);
  value.key("period", "A round each time this has passed.", triggers.period, Unit::time);
  value.key("when", "A round after each such event.", [&](Value& events) { declare_events(events, triggers); });
  value.key("window", "A round's targets: so many of the most recently placed that still run.", triggers.window);
  value.key("threshold", "A round is applied only if its gain, less the cost of its moves, is above this.",
            round.threshold, Unit::number);
  value.key("move_cost", "What each move must gain to be worth making.",
            [&](Value& cost) { cost.quantity(round.move_cost, Unit::number); });
  value.key("weights", "Of the ratios in a move's gain. Default: 1 for response time and 1 for price.",
            [&](Value& weights) { declare_weights(weights, round.weights); });
  value.key("effort", "Scales the search in each independent part of a round; 1 is a few seconds at most.",
            round.effort, Unit::number);
}

}  // namespace

PolicyChoices::PolicyChoices() : mapping(Registry<MappingPolicy>::make({"first-free", {}})) {
  policies.placement = Registry<PlacementPolicy>::make({"optimal", {}});
  policies.reconfiguration = Registry<ReconfigurationPolicy>::make({"none", {}});
  policies.queue = Registry<QueuePolicy>::make({"reject", {}});
  policies.queue_order = Registry<OrderPolicy>::make({"arrival", {}});
  policies.routing = Registry<RoutingPolicy>::make({"min-slots", {}});
}

Policies PolicyChoices::finish(const Platform& platform, const Workload& workload, std::uint64_t seed) {
  for (std::size_t id = 0; id < workload.declared; ++id) {
    const Application& application = workload.applications[id];
    policies.mapping.push_back(
        application.serving.mapping.empty() ? mapping : Registry<MappingPolicy>::make(application.serving.mapping));
    policies.dispatch.push_back(Registry<DispatchPolicy>::make(application.serving.dispatch));
  }
  std::set<MappingPolicy*> begun;
  for (const auto& policy : policies.mapping) {
    if (begun.insert(policy.get()).second) policy->begin(platform, workload, Random(seed, "mapping"));
  }
  return std::move(policies);
}

void declare_policies(Value& value, PolicyChoices& choices) {
  Policies& policies = choices.policies;
  value.key("placement", "Chooses where a request runs.", [&](Value& policy) {
    declare_policy(policy, policies.placement, "optimal");
    declare_command(policy, policies.placement, choices, placement_by_command);
  });
  value.key("reconfiguration", "Moves running deployments.", [&](Value& policy) {
    declare_policy(policy, policies.reconfiguration, "none");
    declare_rounds(policy, policies.triggers, policies.round);
    declare_command(policy, policies.reconfiguration, choices, reconfiguration_by_command);
  });
  value.key("queue", "For requests that do not fit on arrival.",
            [&](Value& policy) { declare_policy(policy, policies.queue, "reject"); });
  value.key("queue_order", "Who comes first in the queue.",
            [&](Value& policy) { declare_policy(policy, policies.queue_order, "arrival"); });
  value.choice("preemption",
               "Whether a request takes the room of those with a lower `priority`, which then queue again or are lost. "
               "Higher priorities are then first in the queue, whatever its order.",
               policies.preemption, {"none", "requeue", "drop"});
  value.key("mapping", "Chooses devices inside a site.",
            [&](Value& policy) { declare_policy(policy, choices.mapping, "first-free"); });
  value.key("routing", "Finds circuits on STDM fabrics.",
            [&](Value& policy) { declare_policy(policy, policies.routing, "min-slots"); });
  value.choice("reach",
               "Where a request may run. `automatic`: at its source and the ancestors if there are only uplinks, else "
               "at any site that can be reached.",
               policies.reach, {"automatic", "ancestors", "any"});
}

}  // namespace kumosim
