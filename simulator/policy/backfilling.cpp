#include "policy/backfilling.hpp"

#include <algorithm>
#include <utility>

#include "core/instants.hpp"

namespace kumosim {

/// One look through the queue.
class Backfilling::Pass {
public:
  Pass(Backfilling& policy, const QueueView& queue)
      : policy_(policy),
        bookings_(policy.bookings_),
        queue_(queue),
        now_(queue.cluster.now),
        free_(queue.cluster.ledger) {}

  std::vector<Move> run() {
    drop_broken_bookings();
    std::size_t passed = 0;
    for (auto job = queue_.waiting.begin(); job != queue_.waiting.end() && passed < policy_.depth_; ++job) {
      const bool is_protected = passed < policy_.protect_;
      const bool worth_trying = queue_.changed || job + 1 == queue_.waiting.end();
      if (worth_trying && (is_protected ? try_protected(*job) : try_behind(*job))) continue;
      // A lone booking is cheap to bring forward when others have left early; among many, each keeps its time.
      if (is_protected && (!bookings_.contains(job->id) || (queue_.changed && policy_.protect_ == 1))) book(*job);
      if (!queue_.changed && passed + 1 >= policy_.protect_ && job + 1 < queue_.waiting.end()) {
        passed = queue_.waiting.size() - 2;
        job = queue_.waiting.end() - 2;
      }
      ++passed;
    }
    return std::move(starts_);
  }

private:
  struct Change {
    double time;
    bool takes;
    const Claims* claims;
  };

  /// Walks through what is expected to be given back and taken, in order of time.
  class Future {
  public:
    Future(const Pass& pass, const std::vector<Change>& planned)
        : pass_(&pass), planned_(&planned), running_(pass.queue_.expected_ends.begin()) {}

    [[nodiscard]] double next_time() const { return std::min(next_end(), next_planned()); }
    /// Applies all changes of the next instant, and returns what they took.
    SmallVector<const Claims*, 4> advance(Ledger& ledger) {
      SmallVector<const Claims*, 4> taken;
      const double time = next_time();
      while (!is_before(time, next_time())) {
        const Change change = pop();
        if (change.takes) {
          ledger.reserve(*change.claims);
          taken.push_back(change.claims);
        } else {
          ledger.release(*change.claims);
        }
      }
      return taken;
    }

  private:
    Change pop() {
      if (next_end() > next_planned()) return (*planned_)[index_++];
      const double time = next_end();
      const Deployment& ending = pass_->queue_.cluster.deployments[running_->second];
      ++running_;
      return {time, false, &ending.placement.claims};
    }
    [[nodiscard]] double next_planned() const {
      return index_ < planned_->size() ? (*planned_)[index_].time : infinity;
    }
    [[nodiscard]] double next_end() const {
      return running_ == pass_->queue_.expected_ends.end() ? infinity : std::max(running_->first, pass_->soon());
    }

    const Pass* pass_;
    const std::vector<Change>* planned_;
    std::set<std::pair<double, RequestId>>::const_iterator running_;
    std::size_t index_ = 0;
  };

  /// When a request that has outlasted its estimate is expected to end, and one that takes no time.
  [[nodiscard]] double soon() const { return just_after(now_); }
  static double end_of(double start, const Waiting& job) { return std::max(start + job.estimate, just_after(start)); }

  [[nodiscard]] std::vector<Change> planned_without(RequestId skipped) const {
    std::vector<Change> changes;
    changes.reserve(queue_.moving.size() + starts_.size() + 2 * bookings_.size());
    for (const auto& [end, claims] : queue_.moving) changes.push_back({std::max(end, soon()), false, &claims});
    for (std::size_t i = 0; i < starts_.size(); ++i) changes.push_back({start_ends_[i], false, &starts_[i].to.claims});
    for (const auto& [id, booking] : bookings_) {
      if (id == skipped) continue;
      changes.push_back({std::max(booking.start, soon()), true, &booking.placement.claims});
      changes.push_back({std::max(booking.end, just_after(soon())), false, &booking.placement.claims});
    }
    std::ranges::stable_sort(changes, {}, &Change::time);
    return changes;
  }

  /// What stays free from the present of `future` until `end`. Gives up once the job cannot fit.
  std::optional<Ledger> window(Ledger ledger, Future future, double end, const Waiting* job, RequestId skipped) const {
    double last_start = 0;
    for (const auto& [id, booking] : bookings_)
      last_start = id == skipped ? last_start : std::max({last_start, booking.start, soon()});
    Ledger least = ledger;
    while (is_before(future.next_time(), end) && !is_before(last_start, future.next_time())) {
      for (const Claims* taken : future.advance(ledger)) least.intersect(ledger, *taken);
      if (job != nullptr && !least.may_fit(job->application->least_claim)) return {};
    }
    return least;
  }

  /// A booking that was due but could not start stands on a wrong estimate or a failed part. Later ones may too.
  void drop_broken_bookings() {
    const bool repaired_or_failed = std::exchange(policy_.health_version_, queue_.cluster.planner.health().version()) !=
                                    queue_.cluster.planner.health().version();
    std::erase_if(bookings_, [&](const auto& entry) {
      const Deployment& booker = queue_.cluster.deployments[entry.first];
      return booker.status != Status::waiting || booker.request.source != entry.second.source;
    });
    if (repaired_or_failed ||
        std::ranges::any_of(bookings_, [&](const auto& entry) { return is_before(entry.second.start, now_); }))
      bookings_.clear();
  }

  bool start(const Waiting& job, std::optional<Placement> placement) {
    if (!placement) return false;
    free_.reserve(placement->claims);
    starts_.push_back({job.id, std::move(*placement)});
    start_ends_.push_back(end_of(now_, job));
    bookings_.erase(job.id);
    spare_.reset();
    return true;
  }

  bool try_protected(const Waiting& job) {
    if (!free_.may_fit(job.application->least_claim)) return false;
    const auto booked = bookings_.find(job.id);
    if (booked != bookings_.end() && booked->second.start <= soon() && free_.fits(booked->second.placement.claims))
      return start(job, booked->second.placement);
    const std::vector<Change> planned = planned_without(job.id);
    const std::optional<Ledger> room = window(free_, Future(*this, planned), end_of(now_, job), &job, job.id);
    return room && start(job, queue_.fit(job, *room));
  }

  /// For a request without a booking: all that is free if it ends before the first booking, else what none needs.
  bool try_behind(const Waiting& job) {
    if (!free_.may_fit(job.application->least_claim)) return false;
    if (std::ranges::all_of(bookings_,
                            [&](const auto& entry) { return !is_before(entry.second.start, end_of(now_, job)); }))
      return start(job, short_misfits_.fit(job, free_));
    if (!spare_) {
      const std::vector<Change> planned = planned_without({});
      spare_ = window(free_, Future(*this, planned), infinity, nullptr, {});
    }
    return spare_ && start(job, long_misfits_.fit(job, *spare_));
  }

  void book(const Waiting& job) {
    const auto booked = bookings_.find(job.id);
    const double latest = booked == bookings_.end() ? infinity : booked->second.start;
    const std::vector<Change> planned = planned_without(job.id);
    Future future(*this, planned);
    for (Ledger ledger = free_; is_before(future.next_time(), latest);) {
      const double time = future.next_time();
      future.advance(ledger);
      if (!ledger.may_fit(job.application->least_claim)) continue;
      const std::optional<Ledger> room = window(ledger, future, end_of(time, job), &job, job.id);
      std::optional<Placement> placement = room ? queue_.fit(job, *room) : std::nullopt;
      if (!placement) continue;
      bookings_.insert_or_assign(
          job.id,
          Booking{time, end_of(time, job), queue_.cluster.deployments[job.id].request.source, std::move(*placement)});
      spare_.reset();
      return;
    }
  }

  Backfilling& policy_;
  std::map<RequestId, Booking>& bookings_;
  const QueueView& queue_;
  double now_;
  Ledger free_;
  std::optional<Ledger> spare_;
  std::vector<Move> starts_;
  std::vector<double> start_ends_;
  Misfits short_misfits_{queue_};
  Misfits long_misfits_{queue_};
};

std::set<ResourceId> Backfilling::booked() const {
  std::set<ResourceId> resources;
  for (const auto& [id, booking] : bookings_) {
    for (const Claim& claim : booking.placement.claims) {
      if (!ResourceIds::is_gauge(claim.resource)) resources.insert(claim.resource);
    }
  }
  return resources;
}

double Backfilling::next_look() const {
  double first = infinity;
  for (const auto& [id, booking] : bookings_) first = std::min(first, booking.start);
  return first;
}

std::vector<Move> Backfilling::schedule(const QueueView& queue) { return Pass(*this, queue).run(); }

}  // namespace kumosim
