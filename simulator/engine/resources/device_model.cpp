#include "engine/resources/device_model.hpp"

#include <algorithm>

namespace kumosim {

DeviceModel::DeviceModel(const Platform& platform, Agenda& agenda, SimGridSolver* simgrid, Observer& observer)
    : platform_(platform),
      agenda_(agenda),
      simgrid_(simgrid),
      observer_(observer),
      reports_all_runs_(observer.wishes().work) {}

void DeviceModel::open(Seat& seat, DeviceId device, const Demand& demand, RequestId request) {
  if (devices_.empty()) {
    devices_.resize(platform_.devices.size());
    const auto draws_more = [](const Node& node) { return node.type->power.busy != node.type->power.idle; };
    if (std::ranges::any_of(platform_.nodes, draws_more)) nodes_.resize(platform_.nodes.size());
  }
  const DeviceType& type = platform_.type_of(device);
  const bool is_reserved = type.sharing == Sharing::reserved;
  if (type.slowdown > 0) contention_of(device);
  Processor& processor = is_reserved ? seat.reservation_ : contention_of(device).whole;
  processor.model = this;
  processor.device = device;
  processor.size = is_reserved ? demand.fraction : 1;
  seat.processor_ = &processor;
  seat.demand_ = &demand;
  seat.request_ = request;
}

DeviceModel::Contention& DeviceModel::contention_of(DeviceId device) {
  std::unique_ptr<Contention>& contention = devices_[device].contention;
  if (contention) return *contention;
  contention = std::make_unique<Contention>();
  contention->type = &platform_.type_of(device);
  contention->is_billed_by_use = contention->type->sharing != Sharing::reserved && contention->type->price > 0;
  return *contention;
}

void DeviceModel::give_up(Seat& seat) {
  Processor& processor = seat.reservation_;
  if (seat.processor_ != &processor) return;
  contention_of(processor.device);
  const auto report_all = [&](int sign) {
    processor.running.for_each(
        [&](const Run& run) { tell(run, processor.running.remaining(run, agenda_.now()), sign); });
  };
  if (reports_all_runs_) report_all(-1);
  processor.is_leftover = true;
  if (reports_all_runs_) report_all(+1);
  settle(processor);
}

void DeviceModel::expect(Seat& seat, std::uint32_t runs, double seconds) {
  DeviceState& device = devices_[seat.processor_->device];
  const double work = seconds * seat.demand_->load;
  device.expected += runs - seat.expected_;
  device.expected_work = device.expected == 0 ? 0 : device.expected_work + work - seat.expected_work_;
  seat.expected_ = runs;
  seat.expected_work_ = work;
}

DeviceModel::Run* DeviceModel::start(Seat& seat, double seconds, const Completion<RunEnd>& done) {
  Run& run = runs_.take();
  run.seat_ = &seat;
  run.seconds_ = seconds;
  run.done_ = done;
  if (seat.processor_ == &seat.reservation_) {
    begin(run);
  } else {
    Contention& contention = *devices_[seat.processor_->device].contention;
    run.state_ = Run::State::waiting;
    run.started_ = -1;
    contention.waiting.push_back(run);
    ++contention.waiting_runs;
    contention.waiting_work += seconds * seat.demand_->load;
  }
  settle(*seat.processor_);
  return &run;
}

double DeviceModel::cancel(Run* run) {
  Processor& processor = *run->seat_->processor_;
  double left = run->seconds_;
  switch (run->state_) {
    case Run::State::waiting:
      leave_line(*devices_[processor.device].contention, *run);
      break;
    case Run::State::running:
      left = processor.running.remove(*run, agenda_.now());
      if (simgrid_ != nullptr) left = simgrid_->left(run->work_);
      end(*run, left);
      break;
    case Run::State::ended:
      agenda_.cancel(run->report_);
      if (run->end_ == RunEnd::done) left = 0;
  }
  runs_.give_back(*run);
  settle(processor);
  return left;
}

void DeviceModel::begin(Run& run) {
  run.state_ = Run::State::running;
  run.started_ = agenda_.now();
  run.seat_->processor_->running.add(run, run.seconds_, agenda_.now());
  account(run, run.seconds_, +1);
  if (simgrid_ == nullptr) return;
  const Seat& seat = *run.seat_;
  const void* reservation = seat.processor_ == &seat.reservation_ ? &seat : nullptr;
  run.work_ = simgrid_->add_run(seat.processor_->device, reservation, Call::to<&Run::end_in_simgrid>(&run));
  simgrid_->set(run.work_, {1, infinity, 0}, run.seconds_);
  ++simgrid_runs_;
}

/// For a run that its processor no longer holds.
void DeviceModel::end(Run& run, double seconds_left) {
  run.state_ = Run::State::ended;
  account(run, seconds_left, -1);
  if (simgrid_ != nullptr) simgrid_->remove(run.work_);
}

/// Brings the loads and meters up to date for a run that has begun (+1) or ended (-1) with so much left to do.
void DeviceModel::account(const Run& run, double seconds, int sign) {
  const double now = agenda_.now();
  const Demand& demand = *run.seat_->demand_;
  Processor& processor = *run.seat_->processor_;
  DeviceState& device = devices_[processor.device];
  const double used_before = processor.in_use();
  processor.wanted = processor.running.empty() ? 0 : processor.wanted + sign * demand.load;
  device.runs += static_cast<std::uint32_t>(sign);
  device.in_use = device.runs == 0 ? 0 : device.in_use + processor.in_use() - used_before;
  device.busy.set(now, std::min(1.0, device.in_use));
  device.accepted = device.runs == 0 ? device.busy.area : device.accepted + sign * seconds * demand.load;
  if (!nodes_.empty()) {
    NodeState& node = nodes_[platform_.devices[processor.device].node];
    node.runs += static_cast<std::size_t>(sign);
    node.busy.set(now, node.runs > 0 ? 1 : 0);
  }
  Contention* contention = device.contention.get();
  if (contention != nullptr) contention->memory_used += sign * demand.run_memory;
  if (reports_all_runs_ || (contention != nullptr && contention->is_billed_by_use)) tell(run, seconds, sign);
}

void DeviceModel::tell(const Run& run, double seconds, int sign) {
  const Seat& seat = *run.seat_;
  const Processor& processor = *seat.processor_;
  const RunEvent event{agenda_.now(),    &run,          &seat,   seat.request_,
                       processor.device, *seat.demand_, seconds, processor.is_leftover};
  sign > 0 ? observer_.run_began(event) : observer_.run_stopped(event);
}

void DeviceModel::leave_line(Contention& contention, Run& run) {
  run.leave_line();
  --contention.waiting_runs;
  const double work = run.seconds_ * run.seat_->demand_->load;
  contention.waiting_work = contention.waiting_runs == 0 ? 0 : contention.waiting_work - work;
}

/// Begins the waiting runs that may begin, in order.
void DeviceModel::admit_waiting(Contention& contention) {
  const DeviceType& type = *contention.type;
  while (!contention.waiting.empty()) {
    if (type.sharing == Sharing::exclusive && !contention.whole.running.empty()) return;
    Run& run = contention.waiting.front();
    const bool fits = contention.memory_used + run.seat_->demand_->run_memory <= type.capacity[memory];
    // Runs that end in this instant give their memory back first.
    if (!fits && (type.when_full == WhenFull::wait || contention.whole.running.ends_now(agenda_))) return;
    leave_line(contention, run);
    if (fits) {
      begin(run);
    } else {
      report_soon(run, RunEnd::out_of_memory);
    }
  }
}

/// Call after any change to a processor's runs.
void DeviceModel::settle(Processor& processor) {
  const DeviceState& device = devices_[processor.device];
  if (!device.contention) return retime(processor, 1, 1);
  Contention& contention = *device.contention;
  admit_waiting(contention);
  std::erase(contention.active, &processor);
  const bool depends_on_others = contention.type->slowdown > 0 || processor.is_leftover;
  if (depends_on_others && !processor.running.empty()) {
    contention.active.push_back(&processor);
  } else {
    retime(processor, 1, 1);
  }
  const double others = std::max(1.0, static_cast<double>(device.runs)) - 1;
  const double slowdown = 1 + contention.type->slowdown * others;
  const double for_leftovers = share_for_leftovers(device);
  for (Processor* active : contention.active) retime(*active, active->is_leftover ? for_leftovers : 1, slowdown);
}

/// The part of what they want that leftovers get.
double DeviceModel::share_for_leftovers(const DeviceState& device) {
  constexpr double rounding = 1e-9;
  if (device.in_use <= 1 + rounding) return 1;
  double wanted = 0;
  for (const Processor* active : device.contention->active) wanted += active->is_leftover ? active->in_use() : 0;
  const double left = 1 - (device.in_use - wanted);
  return left > rounding ? left / wanted : 0;
}

void DeviceModel::retime(Processor& processor, double part, double slowdown) {
  const double rate = part * (processor.wanted > processor.size ? processor.size / processor.wanted : 1);
  processor.running.set_rate(slowdown == 1 ? rate : rate / slowdown, agenda_, Call::to<&Processor::finish>(&processor),
                             simgrid_ != nullptr);
  if (simgrid_ != nullptr) retime_in_simgrid(processor, part / slowdown);
}

/// SimGrid divides the processor among the runs, by what each wants of it.
void DeviceModel::retime_in_simgrid(Processor& processor, double speed) {
  processor.running.for_each([&](const Run& run) {
    const double share = share_of_run(*run.seat_);
    simgrid_->set(run.work_, {share, share, speed / share}, simgrid_->left(run.work_));
    if (simgrid_->has_ended(run.work_)) processor.running.release(agenda_);
  });
}

/// The first run to end is reported at once. The others go through the agenda, as its owner may cancel them.
void DeviceModel::finish(Processor& processor) {
  Run* first = nullptr;
  processor.running.finish(agenda_.now(), [&](Run& run) {
    end(run, 0);
    if (first != nullptr) return report_soon(run, RunEnd::done);
    run.end_ = RunEnd::done;
    first = &run;
  });
  settle(processor);
  report(*first);
}

void DeviceModel::report_soon(Run& run, RunEnd end) {
  run.state_ = Run::State::ended;
  run.end_ = end;
  run.report_ = agenda_.soon(Phase::ends, Call::to<&Run::report>(&run));
}

void DeviceModel::report(Run& run) {
  run.done_(run.end_);
  runs_.give_back(run);
}

DeviceLoad DeviceModel::load_of(DeviceId id) const {
  if (devices_.empty()) return {};
  const double now = agenda_.now();
  const DeviceState& device = devices_[id];
  DeviceLoad load;
  load.running = device.runs;
  load.expected = device.expected;
  load.expected_work = device.expected_work;
  if (platform_.type_of(id).sharing == Sharing::reserved || !device.contention) {
    load.wanted = device.in_use;
    load.running_work = std::max(0.0, device.accepted - device.busy.at(now));
    return load;
  }
  const Contention& contention = *device.contention;
  load.wanted = contention.whole.wanted;
  load.waiting = contention.waiting_runs;
  load.waiting_work = contention.waiting_work;
  if (device.runs > 0) load.running_work = contention.whole.running.total_remaining(now) * load.wanted / device.runs;
  return load;
}

DeviceLoad DeviceModel::load_of(const Seat& seat) const {
  const Processor& processor = *seat.processor_;
  if (&processor != &seat.reservation_) return load_of(processor.device);
  DeviceLoad load;
  load.running = processor.running.size();
  load.expected = seat.expected_;
  load.wanted = processor.wanted / processor.size;
  load.running_work = processor.running.total_remaining(agenda_.now()) * share_of_run(seat);
  load.expected_work = seat.expected_work_ / processor.size;
  return load;
}

void DeviceModel::measure(Usage& usage) const {
  usage.device_busy.resize(platform_.devices.size());
  usage.node_busy.resize(platform_.nodes.size());
  for (std::size_t id = 0; id < devices_.size(); ++id) usage.device_busy[id] = devices_[id].busy.at(agenda_.now());
  for (std::size_t id = 0; id < nodes_.size(); ++id) usage.node_busy[id] = nodes_[id].busy.at(agenda_.now());
}

}  // namespace kumosim
