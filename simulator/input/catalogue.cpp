#include "input/catalogue.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/limits.hpp"

namespace kumosim {
namespace {

template <class NameOf>
std::size_t index_named(std::string_view name, std::size_t count, NameOf name_of, const char* what) {
  for (std::size_t i = 0; i < count; ++i) {
    if (name_of(i) == name) return i;
  }
  std::vector<std::string> known;
  for (std::size_t i = 0; i < count; ++i) {
    if (keyword(name_of(i)) == keyword(name)) return i;
    known.push_back(name_of(i));
  }
  throw ValueError(unknown_name(what, name, known));
}

void apply(const TaskChange& change, Task& task) {
  if (change.parts) {
    task.parts = *change.parts;
    task.on_every_node = false;
  }
  for (Variant& variant : task.variants) {
    const bool stated =
        variant.needs != Resources{} || std::ranges::any_of(change.needs, &std::optional<Amount>::has_value);
    for (std::size_t d = 0; d < dimension_count; ++d) variant.needs[d] = change.needs[d].value_or(variant.needs[d]);
    if (stated && variant.needs == Resources{})
      variant.needs[share] = 1;  // a stated zero must not mean the whole device
    if (change.time) variant.time = {Distribution::constant(*change.time), 0};
    if (!change.models.empty()) variant.models.clear();
    for (const std::string& model : change.models) variant.models.push_back({model, {}});
  }
}

}  // namespace

ApplicationId Catalogue::application(std::string_view name) const {
  if (name.empty() && workload_.declared == 1) return ApplicationId(0);
  if (name.empty()) throw ValueError("a request must name its application");
  return ApplicationId(index_named(
      name, workload_.declared, [&](std::size_t i) -> auto& { return workload_.applications[i].name.text; },
      "application"));
}

std::uint8_t Catalogue::objective(std::string_view name) const {
  return static_cast<std::uint8_t>(index_named(
      name, workload_.objectives.size(), [&](std::size_t i) -> auto& { return workload_.objectives[i].name; },
      "objective"));
}

ApplicationId Catalogue::variation(ApplicationId base, const std::vector<TaskChange>& changes, bool is_for_job) {
  if (changes.empty() && !is_for_job) return base;
  const auto key = std::tie(base, is_for_job, changes);
  if (const auto known = variations_.find(key); known != variations_.end()) return known->second;
  Application varied = workload_.applications[base];
  for (const TaskChange& change : changes) {
    apply(change,
          varied.graph.tasks[index_named(
              change.task.text,
              varied.graph.tasks.size(), [&](std::size_t i) -> auto& { return varied.graph.tasks[i].name.text; },
              "task")]);
  }
  varied.prepare(platform_);
  if (is_for_job) varied.make_gang(platform_);
  varied_size_ += varied.graph.instances.size() + varied.graph.connections.size() +
                  varied.graph.tasks.size() * (10 + platform_.device_types.size());
  if (varied_size_ > 4 * limits::connections)
    throw ValueError("the requests vary their applications in too many ways; give sizes in the input column instead");
  const ApplicationId id(workload_.applications.size());
  variations_.emplace(key, id);
  ApplicationId& fallback = workload_.applications.emplace_back(std::move(varied)).serving.fallback_id;
  if (is_for_job && fallback.valid()) fallback = variation(fallback, {}, true);
  return id;
}

std::uint32_t Catalogue::handling(Handling handling, std::string_view user) {
  auto known_user = users_.find(user);
  if (known_user == users_.end()) {
    known_user = users_.emplace(user, workload_.users.size()).first;
    workload_.users.emplace_back(user);
  }
  handling.user = known_user->second;
  const auto [entry, is_new] = handlings_.try_emplace(handling, workload_.handlings.size());
  if (is_new) workload_.handlings.push_back(handling);
  return entry->second;
}

std::vector<Place> Catalogue::usual_sources() const {
  std::vector<bool> has_child(platform_.sites.size());
  for (const Site& site : platform_.sites) {
    if (site.parent.valid()) has_child[site.parent] = true;
  }
  std::vector<Place> leaves;
  for (std::size_t site = 0; site < has_child.size(); ++site) {
    if (!has_child[site]) leaves.push_back({SiteId(site), {}, {}});
  }
  if (leaves.empty()) throw ValueError("the platform has no site for requests to come from");
  return leaves;
}

}  // namespace kumosim
