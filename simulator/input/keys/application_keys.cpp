#include "input/keys/application_keys.hpp"

#include "core/limits.hpp"
#include "core/text.hpp"
#include "input/keys/platform_keys.hpp"
#include "input/keys/slice.hpp"
#include "model/collectives.hpp"
#include "model/traffic.hpp"
#include "policy/dispatch.hpp"
#include "policy/mapping.hpp"

namespace kumosim {
namespace {

Value::Declare at_least_one(std::size_t& target) {
  return [&target](Value& value) { value.count(target, 1); };
}

template <class Kind>
Value::Declare policy_name(Name& target) {
  return [&target](Value& value) {
    value.scalar({"name", target.text, Registry<Kind>::names()}, [&](const std::string& text) {
      Registry<Kind>::make(target = {text, value.where()});
    });
  };
}

void check_uses(const Variant& variant) {
  if (variant.uses == Resources{}) throw ValueError("a run must use more than nothing");
  for (std::size_t d = 0; d < dimension_count; ++d) {
    if (variant.needs[d] == 0 || variant.uses[d] <= variant.needs[d]) continue;
    throw ValueError("one run cannot use more than the task needs, which is " + describe(variant.needs));
  }
}

/// Returns whether the time was given.
bool declare_variant(Value& value, Variant& variant, Value::Need need) {
  value.key("device", "The kind of device.", variant.device, need);
  variant.device.text = lower_case(variant.device.text);
  value.key("models", "Runs only on these models.", variant.models);
  value.key("needs",
            "Default: all of a reserved or exclusive device; one core, or else all the compute, of a time-shared one.",
            [&](Value& needs) {
              declare_resources(needs, variant.needs);
              if (variant.needs == Resources{}) variant.needs[share] = 1;  // a stated zero must not mean the default
            });
  value.key("uses",
            "What one run uses. Runs that want more than a reservation has slow each other down, so 12 reserved cores "
            "serve 12 runs at full speed only if each uses one. Default: all of its `needs`.",
            [&](Value& uses) {
              declare_resources(uses, variant.uses);
              uses.check([&] { check_uses(variant); });
            });
  value.key("load_time", "Added once, before its first use on a device.", variant.load_time, Unit::time);
  return value.key("time", "For one invocation, alone. Replicas divide the part that is proportional to the input.",
                   [&](Value& time) { declare_work(time, variant.time, Unit::time); });
}

void declare_batch(Value& value, Batching& batch) {
  value.key("size", "The most invocations that run as one.", at_least_one(batch.size), required);
  value.key("wait", "How long the first waits for a batch to fill.", batch.wait, Unit::time);
  value.key("time_per_item", "Added to the task's time for each invocation after the first.", batch.time_per_item,
            Unit::time);
}

void declare_task(Value& value, Task& task) {
  value.key("variants", "The ways in which it can run. With only one, its keys can stand in the task itself.",
            [&](Value& variants) {
              variants.one_or_list([&](Value& item) {
                item.shape("variant",
                           [&](Value& same) { declare_variant(same, task.variants.emplace_back(), required); });
              });
            });
  value.key("replicas", "Parts that all work on each invocation; `per-node` for one on every node that can run it.",
            [&](Value& replicas) {
              replicas.scalar({"count or `per-node`", "1", {}}, [&](const std::string& text) {
                task.on_every_node = keyword(text) == "per_node";
                if (!task.on_every_node) replicas.count(task.parts, 0, limits::instances);
              });
            });
  value.key("state", "What each replica of the task takes along when it moves.", task.state, Unit::size);
  value.key("spread", "No two replicas share a node.", task.spread);
  value.key("with", "Runs on the same nodes as this task, replica by replica.", task.with);
  value.key("at", "Runs only at this site or group, or at the `source`.", task.at);
  value.key("concurrency", "Invocations that each replica works on at once; 1 makes it a stage of a pipeline.",
            at_least_one(task.concurrency));
  value.key("batch", "Runs several invocations as one.", [&](Value& batch) { declare_batch(batch, task.batch); });
  value.key("spare", "Only holds a device, for another task to take if its own fails.", task.spare);
  Variant only;
  bool timed = false;
  value.include("variant", [&](Value& same) { timed = declare_variant(same, only, Value::Need::optional); });
  value.check([&] {
    if (task.name.text == "source") throw ValueError("this name is kept for the request's source");
    if (!task.variants.empty() && (timed || !only.device.empty() || only.needs != Resources{} ||
                                   only.uses != Resources{} || only.load_time > 0 || !only.models.empty())) {
      throw ValueError("with variants, give device, needs and times inside each variant");
    }
    if (task.variants.empty() && only.device.empty()) throw ValueError("a task needs a device, or variants");
    if (task.variants.empty()) task.variants.push_back(only);
  });
}

void declare_flow(Value& value, std::vector<Flow>& flows) {
  Flow flow;
  std::vector<Name> receivers;
  flow.stream = static_cast<std::uint32_t>(flows.size());
  value.key("from", "A task, or `source`.", flow.from, required);
  value.key("to", "A task, or `source`. Several tasks all get the same data, as a multicast.", receivers, required);
  value.key("size", "For one invocation, divided among the connections; a broadcast sends each receiver all.",
            [&](Value& size) { declare_work(size, flow.size, Unit::size); });
  value.key("bandwidth",
            "Reserved for each connection, which then takes size / bandwidth on each link. Without it the flow shares "
            "what is left.",
            flow.bandwidth, Unit::bandwidth);
  const bool has_forwarding = value.choice(
      "forwarding", "With `cut-through`, a reserved flow takes size / bandwidth once, on all links at a time.",
      flow.forwarding, {"store-and-forward", "cut-through"});
  value.check([&] {
    if (has_forwarding && flow.bandwidth == 0)
      throw ValueError("forwarding is for a flow with a bandwidth; a shared one takes all its links at a time");
  });
  value.key("pattern",
            "Which replicas send to which. Default: one-to-one, scatter or gather, as the counts suggest. The last "
            "four are [collectives](network.md#collectives).",
            [&](Value& pattern) {
              std::vector<std::string> names = traffic_names();
              std::ranges::copy(collective_names(), std::back_inserter(names));
              pattern.one_of(names, "", [&](std::size_t index) { flow.pattern = names[index]; });
            });
  value.check([&] {
    if (receivers.size() > 1 && flow.is_collective()) throw ValueError("a collective gives its result to one task");
  });
  if (receivers.size() > 1 && flow.pattern.empty()) flow.pattern = "broadcast";
  for (const Name& receiver : receivers) {
    flow.to = receiver;
    flows.push_back(flow);
  }
}

void declare_repeats(Value& value, std::vector<Repeat>& repeats) {
  const auto add = [&](const Value& item) -> Repeat& { return repeats.emplace_back(Repeat{{}, 1, item.where(), {}}); };
  value.scalar({"count", "1", {}}, [&](const std::string&) { value.count(add(value).times, 1, limits::rounds); });
  value.one_or_list([&](Value& item) {
    Repeat& repeat = add(item);
    item.key("tasks", "Those that are repeated. Default: all.", repeat.tasks);
    item.key(
        "times", "The rounds.", [&](Value& times) { times.count(repeat.times, 1, limits::rounds); }, required);
  });
}

void declare_replicas(Value& value, Application& application) {
  value.count(application.serving.replicas, 1, limits::instances);
  value.list([&](Value& place) {
    place.plain(application.serving.replica_places.emplace_back());
    application.serving.replicas = application.serving.replica_places.size();
  });
}

}  // namespace

void declare_work(Value& value, Work& work, Unit unit) {
  value.distribution(work.base, unit);
  value.include("proportional amount", [&](Value& same) {
    same.key("per_input", "Times the invocation's input: as `2 s/GB` for a time, `50%` for a size.", work.per_input,
             unit == Unit::time ? Unit::time_per_size : Unit::fraction);
    same.key("plus", "A constant beside it. A distribution's key may stand here instead.", work.base.first, unit);
  });
}

bool declare_gaps(Value& value, Distribution& gap) {
  const bool periodic =
      value.key("every", "The gap between arrivals. With a constant gap the first comes at once.", gap, Unit::time);
  double rate = 0;
  const bool poisson = value.key("rate", "Poisson arrivals, as `5/s`.", [&](Value& given) {
    given.positive(rate, Unit::frequency);
    given.check([&] {
      if (periodic) throw ValueError("give either every or rate");
      gap = Distribution::exponential(1 / rate);
    });
  });
  return periodic || poisson;
}

void declare_date_order(Value& value, DateOrder& order) {
  value.choice("date_order", "For dates like 01/02/2024, if no row of the file tells.", order, date_order_names());
}

/// Finds the rate and mean size of the rows that are used. It reads them again only if it must.
void describe_trace(const TimeTrace& trace, bool has_sizes, InvocationPlan& plan) {
  plan.open_trace = trace.open;
  plan.trace_span = trace.span;
  plan.trace_rows = trace.rows;
  double span = trace.span;
  if (has_sizes || plan.count < trace.rows || plan.duration <= trace.span) {
    const std::unique_ptr<TimeStream> rows = trace.open();
    double sized = 0;
    double bytes = 0;
    plan.trace_rows = 0;
    for (auto row = rows->next(); row && plan.trace_rows < plan.count && row->time < plan.duration;
         row = rows->next()) {
      ++plan.trace_rows;
      span = row->time;
      if (row->input < 0) continue;
      ++sized;
      bytes += row->input;
    }
    if (sized > 0) plan.sized_share = sized / static_cast<double>(plan.trace_rows);
    if (sized > 0) plan.mean_size = bytes / sized;
  }
  if (plan.trace_rows > 1 && span > 0) plan.trace_rate = static_cast<double>(plan.trace_rows - 1) / span;
}

void declare_invocations(Value& value, InvocationPlan& plan) {
  value.shape("invocations", [&](Value& same) {
    using Kind = InvocationPlan::Kind;
    plan.where = same.where();
    const bool open = declare_gaps(same, plan.gap);
    const bool closed = same.key("clients", "A closed loop: each client waits for its answer, thinks, and asks again.",
                                 at_least_one(plan.clients));
    const bool thinks = same.key("think", "A client's pause.", plan.gap, Unit::time);
    TimeTraceSpec trace;
    const bool traced =
        same.key("file", "A CSV file with a column of times. Dates count from the earliest.", trace.file);
    same.key("column", "Its name, if not `timestamp`, `time` or `arrival`.", trace.column);
    same.key("input_column", "A column with each invocation's input size. Predictions take their mean.",
             trace.input_column);
    same.key("input_unit", "What 1 in that column stands for, if it has no unit.", trace.input_unit, Unit::size);
    declare_date_order(same, trace.date_order);
    const bool counted = same.key("count", "For each deployment. Alone, it sends them all at once.", plan.count);
    same.key("start", "After the deployment is placed.", plan.start, Unit::time);
    same.key("for", "How long they go on arriving.", plan.duration, Unit::time);
    same.key("from", "`source`; any node of the deployment's `group` or `site`; or any of the named sites or nodes.",
             plan.from);
    same.check([&] {
      if ((open ? 1 : 0) + (closed ? 1 : 0) + (traced ? 1 : 0) > 1)
        throw ValueError("give only one of every, rate, clients and file");
      if (thinks && !closed) throw ValueError("think needs clients");
      if (!closed && !traced && !counted && plan.gap.mean() == 0)
        throw ValueError("give a gap above zero, a rate, clients, a file or a count");
      if (plan.clients > limits::invocations_in_flight)
        throw ValueError("there are more clients than the limit of " + std::to_string(limits::invocations_in_flight));
      plan.kind = traced ? Kind::trace : closed ? Kind::closed_loop : Kind::open_loop;
      if (traced) describe_trace(load_time_trace(trace), !trace.input_column.empty(), plan);
    });
  });
}

void declare_application(Value& value, Application& application) {
  value.key("tasks", "Its tasks.", [&](Value& tasks) {
    tasks.entries([&](const Name& name, Value& entry) {
      application.graph.tasks.emplace_back().name = name;
      entry.shape("task", [&](Value& same) { declare_task(same, application.graph.tasks.back()); });
    });
  });
  value.key("flows", "The data that each invocation sends. A task starts when all its flows have arrived.",
            [&](Value& flows) {
              flows.one_or_list([&](Value& item) {
                item.shape("flow", [&](Value& same) { declare_flow(same, application.graph.flows); });
              });
            });
  value.key("repeat", "Each invocation goes through all tasks, or through some, [so many times](network.md#repeats).",
            [&](Value& repeats) { declare_repeats(repeats, application.graph.repeats); });
  value.key("slice", "Adds the tasks and flows of a Flow-in-Cloud slice file.",
            [&](Value& slice) { declare_slice(slice, application); });
  value.key("input", "The size of an invocation's input.", application.load.input, Unit::size);
  value.key("invocations", "How each deployment is invoked. Default: as the workload's `invocations`.",
            [&](Value& plan) { declare_invocations(plan, application.load.invocations); });
  value.key("workers", "Invocations in progress at once in each replica, or `unlimited`.",
            at_least_one(application.serving.workers));
  value.key("queue", "Invocations that may wait for a worker; further ones fail.", application.serving.queue);
  value.key("replicas", "Whole copies, one of which serves each invocation: a count, or the site group of each.",
            [&](Value& replicas) { declare_replicas(replicas, application); });
  value.key("one_site",
            "Places all tasks and replicas at one site, but for those that have `at` or need hardware that it lacks.",
            application.serving.one_site);
  value.key("dispatch", "Chooses the replica.", policy_name<DispatchPolicy>(application.serving.dispatch));
  value.key("mapping", "Its own mapping policy, in place of the scenario's.",
            policy_name<MappingPolicy>(application.serving.mapping));
  value.key("retries",
            "How often an invocation starts again after a hardware failure. It waits for the repair if it must.",
            application.serving.retries);
  value.key("state",
            "What a move must copy, besides the `state` of the tasks that move. Without any, a move is instant.",
            application.serving.state, Unit::size);
  value.key("downtime", "The pause at the end of such a move.", application.serving.downtime, Unit::time);
  value.key("fallback", "The application to run while this one has no place.", application.serving.fallback);
  value.check([&] {
    if (application.graph.tasks.empty()) throw ValueError("an application needs tasks");
  });
}

}  // namespace kumosim
