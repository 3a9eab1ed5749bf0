#include "results/metrics/accounts.hpp"

#include <algorithm>
#include <utility>

#include "model/assessment.hpp"

namespace kumosim {

Accounts::Accounts(const Scenario& scenario)
    : scenario_(scenario), totals_(scenario.workload.requests.size()), places_(totals_.size()) {
  accounts_.reserve(totals_.size());  // only what is used takes memory
}

Accounts::Account& Accounts::account_of(RequestId request) {
  Id<Account>& place = places_[request];
  if (place.valid()) return accounts_[place];
  if (unused_.empty()) {
    unused_.emplace_back(accounts_.size());
    accounts_.emplace_back();
  }
  place = unused_.back();
  unused_.pop_back();
  accounts_[place] = {&totals_[request]};
  return accounts_[place];
}

void Accounts::put_away_if_idle(RequestId request) {
  const Account& account = account_of(request);
  if (!account.is_open && account.runs == 0) unused_.push_back(std::exchange(places_[request], {}));
}

double Accounts::within_window(double time) const {
  return std::clamp(time, scenario_.settings.warm_up, scenario_.settings.duration);
}

void Accounts::settle(Account& account, double time) const {
  const double from = account.since;
  account.since = time;
  account.totals->bill += (account.price + account.run_price) * (time - from) / seconds_per_month;
  if (!account.is_open) return;
  const double down = std::clamp(account.up_from, from, time) - from;
  account.totals->time_down += down;
  account.totals->time_up += time - from - down;
  if (account.outside_limits) account.totals->time_outside_limits += time - from;
}

void Accounts::count_part(double time, Account& account, DeviceId device, double part, int sign) {
  devices_.resize(scenario_.platform.devices.size());
  Crowding& crowding = devices_[device];
  account.totals->bill +=
      sign * scenario_.platform.type_of(device).price * part * crowding.rebate.at(time) / seconds_per_month;
  crowding.parts += sign * part;
  crowding.rebate.set(time, at_most(crowding.parts, 1) ? 0 : 1 - 1 / crowding.parts);
}

void Accounts::count_reservations(double time, const Deployment& deployment, int sign) {
  const Platform& platform = scenario_.platform;
  const TaskGraph& graph = scenario_.workload.application_of(deployment.request).graph;
  for (std::size_t replica = 0; replica < deployment.replicas.size(); ++replica) {
    if (!deployment.replicas[replica].is_working()) continue;
    const auto& bindings = deployment.placement.replicas[replica].bindings;
    for (std::size_t instance = 0; instance < bindings.size(); ++instance) {
      const Binding& binding = bindings[instance];
      if (!binding.device.valid()) continue;
      const DeviceType& type = platform.type_of(binding.device);
      if (type.price == 0 || type.sharing != Sharing::reserved) continue;
      const double part = demand_of(platform, graph.task_of(instance), binding).fraction;
      count_part(time, account_of(deployment.request.id), binding.device, part, sign);
    }
  }
}

double Accounts::reserved_price(const Deployment& deployment) const {
  const Application& application = scenario_.workload.application_of(deployment.request);
  double price = 0;
  for (std::size_t replica = 0; replica < deployment.replicas.size(); ++replica) {
    if (!deployment.replicas[replica].is_working()) continue;
    price += price_of(scenario_.platform, application.graph, deployment.placement.replicas[replica]).reserved;
  }
  return price;
}

void Accounts::before_change(double now, const Deployment& deployment) {
  const double time = within_window(now);
  settle(account_of(deployment.request.id), time);
  count_reservations(time, deployment, -1);
}

void Accounts::after_change(double now, const Deployment& deployment) {
  Account& account = account_of(deployment.request.id);
  count_reservations(within_window(now), deployment, +1);
  account.price = reserved_price(deployment);
  account.is_open = !deployment.has_left();
  account.outside_limits =
      deployment.outside_limits && std::ranges::any_of(deployment.replicas, &ReplicaStatus::is_working);
  account.up_from = infinity;
  for (const ReplicaStatus& replica : deployment.replicas) {
    if (replica.state == ReplicaStatus::State::running)
      account.up_from = std::min(account.up_from, replica.reloaded_at);
  }
  put_away_if_idle(deployment.request.id);
}

void Accounts::count_run(const RunEvent& run, int sign) {
  const DeviceType& type = scenario_.platform.type_of(run.device);
  if (type.price == 0 || type.sharing == Sharing::reserved) return;
  const double time = within_window(run.now);
  Account& account = account_of(run.request);
  settle(account, time);
  const double part = std::max(run.demand.load, run.demand.fraction);
  count_part(time, account, run.device, part, sign);
  account.runs += static_cast<std::uint32_t>(sign);
  account.run_price = account.runs == 0 ? 0 : account.run_price + sign * type.price * part;
  put_away_if_idle(run.request);
}

void Accounts::close(double end, const std::vector<Deployment>& deployments) {
  for (const Deployment& deployment : deployments) {
    if (places_[deployment.request.id].valid()) before_change(end, deployment);
  }
}

}  // namespace kumosim
