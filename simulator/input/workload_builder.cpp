#include "input/workload_builder.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/instants.hpp"
#include "core/text.hpp"
#include "input/tables/request_draws.hpp"
#include "input/tables/request_table.hpp"

namespace kumosim {
namespace {

Workload with_applications(WorkloadSpec& spec, const Platform& platform, Reading& reading) {
  Workload workload;
  workload.applications = std::move(spec.applications);
  workload.declared = workload.applications.size();
  workload.objectives.insert(workload.objectives.end(), spec.objectives.begin(), spec.objectives.end());
  const Catalogue catalogue(platform, workload);
  for (std::size_t id = 0; id < workload.declared; ++id) {
    Application& application = workload.applications[id];
    application.family = ApplicationId(id);
    if (application.load.invocations.kind == InvocationPlan::Kind::none)
      application.load.invocations = spec.invocations;
    reading.errors.attempt(application.name.where, [&] { application.prepare(platform); });
    if (application.serving.fallback.empty()) continue;
    reading.errors.attempt(application.serving.fallback.where, [&] {
      application.serving.fallback_id = catalogue.application(application.serving.fallback.text);
      if (application.serving.fallback_id == id) throw ValueError("an application cannot be its own fallback");
    });
  }
  return workload;
}

void look_up_names(RequestSpec& spec, const Catalogue& catalogue, Diagnostics& errors) {
  errors.attempt(spec.application.empty() ? spec.where : spec.application.where,
                 [&] { spec.entry.base.application = catalogue.application(spec.application.text); });
  for (const Name& name : spec.objectives)
    errors.attempt(name.where, [&] { spec.entry.objectives.push_back(catalogue.objective(name.text)); });
}

MixEntry resolve(RequestSpec spec, Catalogue& catalogue, bool applications_are_sound, Diagnostics& errors) {
  MixEntry& entry = spec.entry;
  look_up_names(spec, catalogue, errors);
  if (entry.base.application.valid() && applications_are_sound) {
    errors.attempt(spec.changes.empty() ? spec.where : spec.changes[0].task.where, [&] {
      entry.base.application = catalogue.variation(entry.base.application, spec.changes, entry.base.is_job);
    });
  }
  entry.base.handling = catalogue.handling(spec.handling.handling, spec.handling.user);
  if (spec.sources.empty()) errors.attempt(spec.where, [&] { entry.sources = catalogue.usual_sources(); });
  for (const Name& name : spec.sources) {
    errors.attempt(name.where, [&] {
      std::ranges::copy(select_places(catalogue.platform(), name.text), std::back_inserter(entry.sources));
    });
  }
  if (!spec.pin.empty() && entry.pin_above != unlimited) errors.error(spec.pin.where, "give either pin or pin_above");
  if (!spec.pin.empty())
    errors.attempt(spec.pin.where, [&] { entry.base.pin = find_place(catalogue.platform(), spec.pin.text); });
  return entry;
}

void add_table(const RequestFile& file, Catalogue& catalogue, Random random, Reading& reading) {
  Workload& workload = catalogue.workload();
  const std::size_t first = workload.requests.size();
  read_request_table(file, catalogue, reading);
  for (const Request& row : std::span(workload.requests).subspan(first)) ++workload.stated_mix[row.application];
  if (reading.errors.count() == 0) redraw_requests(file, catalogue.platform(), random, first, workload);
}

void add_generated(const Generator& generator, const Platform& platform, Random random, Workload& workload) {
  generate_requests(generator, platform, random, workload.requests);
  const auto weight_of = [&](const MixEntry& entry) { return generator.in_turn ? 1 : entry.weight; };
  double weights = 0;
  for (const MixEntry& entry : generator.mix) weights += weight_of(entry);
  for (const MixEntry& entry : generator.mix)
    workload.stated_mix[entry.base.application] += expected_count(generator) * weight_of(entry) / weights;
}

void foresee_overruns(Workload& workload) {
  for (Request& request : workload.requests) {
    if (workload.handling_of(request).overrun != Overrun::foreseen) continue;
    if (request.is_job) request.estimate = std::max(request.estimate, request.run_time());
    if (!request.until_done) request.estimate = std::max(request.estimate, request.lifetime);
  }
}

void check_that_it_ends(const Workload& workload, const SimulationSettings& settings, Diagnostics& errors) {
  std::vector<bool> reported(workload.declared);
  for (const Request& request : workload.requests) {
    if (request.is_job) continue;
    const Application& application = workload.application_of(request);
    const InvocationPlan& plan = application.load.invocations;
    const bool invoked = plan.kind != InvocationPlan::Kind::none;
    const bool endless = invoked && plan.kind != InvocationPlan::Kind::trace && plan.count == unlimited &&
                         std::min({plan.duration, request.lifetime, settings.duration}) == infinity;
    if (reported[application.family] || (!endless && (invoked || !request.until_done))) continue;
    reported[application.family] = true;
    if (endless)
      errors.error(plan.where,
                   "these invocations would never end; give a count or `for` here, a lifetime, or simulation.duration");
    if (!endless)
      errors.error(application.name.where, fmt::format("requests for {} last until done, but it has no invocations",
                                                       in_quotes(application.name.text)));
  }
}

/// Rows without a size have the request's or the application's.
void give_traced_inputs(Workload& workload) {
  for (Request& request : workload.requests) {
    const Application& application = workload.application_of(request);
    const InvocationPlan& plan = application.load.invocations;
    if (plan.sized_share == 0) continue;
    request.traced_input = std::lerp(request.mean_input(application), plan.mean_size, plan.sized_share);
  }
}

void number_requests(Workload& workload) {
  Labels own_ids;
  for (std::size_t id = 0; id < workload.requests.size(); ++id) {
    Request& request = workload.requests[id];
    if (!workload.own_ids.empty()) own_ids.push_back(request.id.valid() ? workload.own_ids[request.id] : "");
    request.id = RequestId(id);
  }
  workload.own_ids = std::move(own_ids);
}

}  // namespace

Workload build_workload(WorkloadSpec spec, const Platform& platform, const SimulationSettings& settings,
                        Reading& reading) {
  Diagnostics& errors = reading.errors;
  Workload workload = with_applications(spec, platform, reading);
  const bool applications_are_sound = errors.count() == 0;
  Catalogue catalogue(platform, workload);
  for (std::size_t index = 0; index < spec.streams.size(); ++index) {
    StreamSpec& stream = spec.streams[index];
    for (const RequestSpec& kind : stream.mix)
      stream.generator.mix.push_back(resolve(kind, catalogue, applications_are_sound, errors));
    stream.generator.until = std::min(stream.generator.until, settings.duration);
    errors.attempt(stream.where, [&] {
      const Random random = Random(settings.seed, "requests").child(index);
      if (!stream.file.path.empty()) {
        add_table(stream.file, catalogue, random, reading);
      } else if (errors.count() == 0) {
        add_generated(stream.generator, platform, random, workload);
      }
    });
  }
  if (const std::size_t late = std::erase_if(
          workload.requests, [&](const Request& request) { return !is_before(request.arrival, settings.duration); });
      late > 0) {
    reading.warnings.push_back(spec.streams[0].where.message(
        "warning", fmt::format("{} requests arrive after simulation.duration and are left out", late)));
  }
  if (!std::ranges::is_sorted(workload.requests, {}, &Request::arrival))
    std::ranges::stable_sort(workload.requests, {}, &Request::arrival);
  number_requests(workload);
  give_traced_inputs(workload);
  foresee_overruns(workload);
  for (const WorkloadSpec::Move& move : spec.source_moves) {
    SourceMove& resolved = workload.source_moves.emplace_back(SourceMove{move.time, {}, {}});
    errors.attempt(move.from.where, [&] { resolved.from = find_place(platform, move.from.text); });
    errors.attempt(move.to.where, [&] { resolved.to = find_place(platform, move.to.text); });
  }
  check_that_it_ends(workload, settings, errors);
  return workload;
}

void check_workload_alone(WorkloadSpec spec, Reading& reading) {
  spec.invocations.from = {};
  for (Application& application : spec.applications) {
    application.serving.replica_places.clear();
    application.load.invocations.from = {};
    for (Task& task : application.graph.tasks) task.at = {};
  }
  const Platform nothing = Platform::build({}, reading.errors);
  Workload workload = with_applications(spec, nothing, reading);
  for (StreamSpec& stream : spec.streams) {
    for (RequestSpec& kind : stream.mix) look_up_names(kind, Catalogue(nothing, workload), reading.errors);
  }
}

}  // namespace kumosim
