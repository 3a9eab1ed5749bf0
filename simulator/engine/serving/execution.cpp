#include "engine/serving/execution.hpp"

#include <utility>

namespace kumosim {
namespace {

/// Flows with this many connections are worth waiting for the end of the instant, to be taken as one.
constexpr std::size_t bulk_pieces = 8;

/// Each time and size of an invocation has a stream of its own, so that it is the same wherever the invocation runs.
double draw(const Work& work, double input, const Ticket& ticket, std::uint64_t stream) {
  if (work.base.is_constant()) return work.mean(input);
  Random random = ticket.random.child(stream);
  return work.draw(input, random);
}

std::size_t slot_of(const Run& run, std::size_t instance) {
  return run.ticket.replica * run.layout->application->graph.instances.size() + instance;
}

Network::Way* way_of(const Run& run, std::size_t leg) {
  return run.access && !run.layout->legs[leg].pipe ? run.access->ways[leg] : run.layout->legs[leg].way;
}

}  // namespace

void Run::receive(std::uint64_t connection) { execution->receive(*this, connection); }
void Run::turn_away() {
  execution->end(*this, Failure::hardware);
  execution->close(*this);
}
void Run::enter(std::uint64_t instance) { execution->enter(*this, instance); }

void Execution::begin(const Ticket& ticket, const std::shared_ptr<Layout>& layout) {
  const Application& application = *layout->application;
  Run& run = runs_.take();
  run.execution = this;
  run.ticket = ticket;
  run.layout = layout;
  run.open = 1;
  run.over = false;
  run.access = layout->origins ? layout->origins->draw(ticket.random.child(0)) : nullptr;
  run.ticket.predicted =
      run.access ? run.access->predicted[ticket.replica] : layout->replicas[ticket.replica].predicted;
  if (layout->origins && !run.access) return context_.agenda.at(context_.agenda.now(), Call::to<&Run::turn_away>(&run));
  if (layout->has_joins) run.inputs_seen.assign(application.graph.instances.size(), 0);
  send(run, 0, application.graph.source_outputs);
  for (const InstanceId instance : application.graph.unfed) {
    ++run.open;
    enter(run, instance);
  }
  close(run);
}

void Execution::send(Run& run, std::size_t first, std::size_t count) {
  Layout& layout = *run.layout;
  const Application& application = *layout.application;
  for (std::size_t i = first; i < first + count; ++i) {
    const Connection& connection = application.graph.connections[i];
    const Flow& flow = application.graph.flows[connection.flow];
    const std::size_t index = run.ticket.replica * application.graph.connections.size() + i;
    Layout::Leg& leg = layout.legs[index];
    const double size = draw(flow.size, run.ticket.input, run.ticket, 2 + std::uint64_t{2} * flow.stream) /
                        static_cast<double>(flow.pieces);
    Network::Way* way = way_of(run, index);
    const Call done = Call::to<&Run::receive>(&run, i);
    ++run.open;
    if (leg.pipe) {
      context_.network.send(*way, *leg.pipe, size, done);
    } else if (way->path.channels.empty() && way->latency == 0 && way->varying == nullptr) {
      receive(run, i);
    } else {
      context_.network.send(*way, size, done, flow.pieces >= bulk_pieces);
    }
  }
}

void Execution::receive(Run& run, std::uint64_t tag) {
  const Application& application = *run.layout->application;
  if ((tag & BandwidthSharing::failed) != 0) {
    const Path& path =
        way_of(run, run.ticket.replica * application.graph.connections.size() + (tag & ~BandwidthSharing::failed))
            ->path;
    const bool is_up = context_.health.carries(Route(path.channels.begin(), path.channels.end()));
    end(run, is_up ? Failure::no_bandwidth : Failure::hardware);
  }
  if (run.over) return close(run);
  const InstanceId to = application.graph.connections[tag].to;
  if (!to.valid() || (run.layout->has_joins && ++run.inputs_seen[to] < application.graph.instances[to].inputs))
    return close(run);
  enter(run, to);
}

void Execution::enter(Run& run, std::size_t instance) {
  if (run.over) return close(run);
  const std::size_t slot = slot_of(run, instance);
  Layout::Step& step = run.layout->steps[slot];
  const double now = context_.agenda.now();
  if (!step.loaded) {
    step.loaded = true;
    step.ready_at = now + step.variant->load_time;
  }
  if (now < step.ready_at) return context_.agenda.at(step.ready_at, Call::to<&Run::enter>(&run, instance));
  if (step.gate) {
    step.gate->waiting.emplace_back(&run, now);
    return open_gate(run.layout, slot);
  }
  Job& job = jobs_.take();
  job.runs.push_back(&run);
  launch(job, instance, step);
}

void Execution::open_gate(const std::shared_ptr<Layout>& layout, std::size_t slot) {
  const Layout::Step& step = layout->steps[slot];
  const Task& task = layout->application->task_of(slot);
  Layout::Gate& gate = *step.gate;
  while (!gate.waiting.empty() && gate.running < task.concurrency) {
    // A batch that is not full waits at least to the end of the instant, for others that arrive in it.
    const double due = gate.waiting.front().second + task.batch.wait;
    if (gate.waiting.size() < task.batch.size && (context_.agenda.now() < due || !gate.ringing)) {
      if (std::exchange(gate.alarm_set, true)) return;
      Alarm& alarm = alarms_.take() = {this, layout, slot};
      const Call ring = Call::to<&Alarm::ring>(&alarm);
      return context_.agenda.now() < due ? context_.agenda.at(due, ring) : context_.agenda.at_end_of_instant(ring);
    }
    Job& job = jobs_.take();
    for (; !gate.waiting.empty() && job.runs.size() < task.batch.size; gate.waiting.pop_front())
      job.runs.push_back(gate.waiting.front().first);
    ++gate.running;
    launch(job, slot % layout->application->graph.instances.size(), step);
  }
}

void Execution::Alarm::ring() {
  const std::shared_ptr<Layout> held = std::move(layout);
  Layout::Gate& gate = *held->steps[slot].gate;
  gate.alarm_set = false;
  gate.ringing = true;
  execution->open_gate(held, slot);
  gate.ringing = false;
  execution->alarms_.give_back(*this);
}

void Execution::launch(Job& job, std::size_t instance, const Layout::Step& step) {
  const Application& application = *job.runs[0]->layout->application;
  const Task& task = application.graph.tasks[application.graph.instances[instance].task];
  double longest = 0;
  double items = 0;
  for (const Run* run : job.runs) {
    if (run->over) continue;
    longest = std::max(longest, draw(step.variant->time, run->ticket.input / static_cast<double>(task.parts),
                                     run->ticket, 3 + 2 * instance));
    ++items;
  }
  job.execution = this;
  job.instance = instance;
  job.device = step.device;
  job.demand = step.demand;
  job.time = (longest + std::max(0.0, items - 1) * task.batch.time_per_item) / step.speed;
  job.done = Call::to<&Job::finish>(&job);
  context_.processors.run(job);
}

void Execution::finish(Job& job) {
  const Run& first = *job.runs[0];
  const Instance& instance = first.layout->application->graph.instances[job.instance];
  if (reports_tasks_ && !job.out_of_memory && !first.over) {
    context_.observer.task_ran({first.ticket.request, first.ticket.number,
                                first.layout->application->graph.tasks[instance.task], job.device, job.started,
                                context_.agenda.now()});
  }
  if (const std::size_t slot = slot_of(first, job.instance); first.layout->steps[slot].gate) {
    --first.layout->steps[slot].gate->running;
    open_gate(first.layout, slot);
  }
  for (Run* run : job.runs) {
    if (job.out_of_memory) end(*run, Failure::out_of_memory);
    if (!run->over) send(*run, instance.first_output, instance.outputs);
    close(*run);
  }
  job.runs.clear();
  jobs_.give_back(job);
}

void Execution::end(Run& run, Failure failure) {
  if (!std::exchange(run.over, true)) client_.ended(run.ticket, *run.layout, failure);
}

void Execution::close(Run& run) {
  if (--run.open > 0) return;
  end(run, Failure::none);
  run.layout.reset();
  runs_.give_back(run);
}

void Execution::abort(const std::function<bool(const Ticket&, const Layout&)>& matches, Failure failure) {
  std::vector<Run*> hit;
  for (Run& run : runs_.all()) {
    if (!run.over && matches(run.ticket, *run.layout)) hit.push_back(&run);
  }
  std::ranges::stable_sort(hit, {}, [](const Run* run) { return run->ticket.number; });
  for (Run* run : hit) end(*run, failure);
}

}  // namespace kumosim
