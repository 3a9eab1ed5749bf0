#include "results/tables/allocation.hpp"

namespace kumosim {

AllocationTable::AllocationTable(const Platform& platform, const Workload& workload, const fs::path& folder)
    : workload_(workload),
      stock_(platform),
      table_(folder / "allocation.csv", {"requests", "time_s", "kind", "demand", "allocation"}),
      of_application_(workload.applications.size()),
      asked_(stock_.kinds().size()),
      held_(stock_.kinds().size()) {}

void AllocationTable::count(const Deployment& deployment, int sign) {
  const Stock::Shares taken = stock_.held_by(workload_.application_of(deployment.request).graph, deployment);
  for (std::uint32_t kind = 0; kind < taken.size(); ++kind) held_[kind] += sign * taken[kind];
}

void AllocationTable::add_rows(double now, std::size_t requests) {
  constexpr double rounding = 1e-12;
  for (; requests_ < requests; ++requests_) {
    const ApplicationId id = workload_.requests[requests_].application;
    if (of_application_[id].empty()) of_application_[id] = stock_.asked_by(workload_.applications[id]);
    std::ranges::transform(asked_, of_application_[id], asked_.begin(), std::plus());
  }
  for (std::size_t kind = 0; kind < asked_.size(); ++kind)
    table_.row(requests, now, stock_.kinds()[kind], asked_[kind], held_[kind] > rounding ? held_[kind] : 0);
}

}  // namespace kumosim
