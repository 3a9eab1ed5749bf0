#include <unordered_set>

#include "policy/queueing/first_booking.hpp"

namespace kumosim {
namespace {

/// The first request that waits is booked. A later one starts if it ends by then, or leaves room for it.
class Easy final : public QueuePolicy {
public:
  void declare(Value& settings) override {
    settings.key("depth", "`easy`: how many waiting requests are considered.",
                 [&](Value& value) { value.count(depth_, 1); });
  }

  void begin(const Planner& planner) override {
    platform_ = &planner.platform();
    first_ = std::make_unique<FirstBooking>(planner);
  }

  void note(double /*now*/, const Holding& holding, int sign) override {
    first_->note(holding, sign);
    if (sign > 0) return;
    if (holding.until == infinity) unbookable_.clear();
    is_all_fresh_ |= !platform_->resources.device(holding.claims.back().resource).valid();
    if (!is_all_fresh_) std::ranges::copy(nodes_of(*platform_, holding.claims), std::inserter(fresh_, fresh_.end()));
  }

  void schedule(Queue& queue) override {
    const Queue::News& news = queue.news();
    if (news.is_upset) {
      first_->drop();
      unbookable_.clear();
    }
    std::size_t from = news.has_changed ? 0 : queue.line().size() - news.arrivals;
    const Waiting* booked = first_->job();
    if (news.has_changed || booked == nullptr || !first_->book(queue, Waiting(*booked))) from = book_first(queue, from);
    is_all_fresh_ |= news.is_upset || news.is_rearranged || depth_ != unlimited;
    if (first_->job() != nullptr) backfill(queue, from);
    is_all_fresh_ = first_->job() == nullptr || !first_->only_node().valid();
    fresh_ = std::exchange(kept_, {});
  }

  [[nodiscard]] std::set<ResourceId> booked() const override {
    std::set<ResourceId> resources;
    for (const Claim& claim : first_->claims()) {
      if (!ResourceIds::is_gauge(claim.resource)) resources.insert(claim.resource);
    }
    return resources;
  }

private:
  /// Starts requests in order until one must be booked, and returns the position behind that.
  std::size_t book_first(Queue& queue, std::size_t from) {
    std::size_t position = from;
    bool is_booked = false;
    queue.line().visit(from, [&](const Waiting& job) {
      if (position >= depth_) return false;
      if (queue.try_start(job)) return true;
      ++position;
      is_booked = !unbookable_.contains(job.id) && first_->book(queue, job);
      if (!is_booked) unbookable_.insert(job.id);
      return !is_booked;
    });
    if (!is_booked) first_->drop();
    return position;
  }

  void backfill(Queue& queue, std::size_t from) {
    constexpr std::size_t few = 8;  // these are quicker to try than to rule out
    const WaitingLine& line = queue.line();
    const std::size_t arrivals = std::min(queue.news().arrivals, line.size() - std::min(from, line.size()));
    is_all_fresh_ |= arrivals > few || !first_->only_node().valid();
    const std::size_t untried = arrivals > few ? 0 : arrivals;
    misfits_.clear();
    keep_booked_node();
    std::optional<Waiting> first_untried;
    line.visit(line.size() - untried, [&](const Waiting& job) {
      first_untried = job;
      return false;
    });
    if (from + untried < line.size()) {
      find_openings(queue);
      const auto may_start = [&](const Needs& needs, double stay) { return openings_.admit(needs, stay); };
      line.visit(from, depth_, may_start, [&](const Waiting& job) {
        if (first_untried && !line.comes_before(job, *first_untried)) return false;
        if (try_to_pass(queue, job)) find_openings(queue);
        return true;
      });
    }
    const auto is_any = [](const Needs&, double) { return true; };
    line.visit(line.size() - untried, depth_, is_any, [&](const Waiting& job) {
      try_to_pass(queue, job);
      return true;
    });
  }

  void keep_booked_node() {
    const NodeId node = first_->only_node();
    if (node.valid()) kept_.insert(node);
  }

  void find_openings(const Queue& queue) {
    openings_.find(queue.yardstick(), queue.cluster().ledger, first_->as_booked(queue),
                   is_all_fresh_ ? nullptr : &fresh_);
  }

  bool try_to_pass(Queue& queue, const Waiting& job) {
    const RequestShape shape = queue.request_of(job).per_second().shape();
    const auto misfit = misfits_.find(shape);
    if (misfit != misfits_.end() && misfit->second <= job.least_stay) return false;
    const std::optional<double> too_long = pass(queue, job);
    if (too_long) misfits_[shape] = *too_long;
    keep_booked_node();
    return !too_long;
  }

  /// If the request cannot leave the line, returns the stay from which on like requests cannot either.
  std::optional<double> pass(Queue& queue, const Waiting& job) {
    const ClusterView cluster = queue.cluster();
    const auto is_harmless = [&](const Fit& fit) {
      return !is_before(first_->time(), cluster.now + fit.stay) || first_->tolerates(queue, fit.placement.claims);
    };
    std::optional<Fit> fit = queue.offer(job, cluster.ledger);
    if (!fit) return queue.has_left(job) ? std::nullopt : std::optional(0.0);
    if (!is_harmless(*fit)) {
      fit = queue.offer(job, first_->spare(cluster.ledger));
      if (!fit || !is_harmless(*fit)) return queue.has_left(job) ? std::nullopt : std::optional(job.least_stay);
    }
    queue.start(job, std::move(*fit));
    return {};
  }

  std::size_t depth_ = unlimited;
  const Platform* platform_ = nullptr;
  std::unique_ptr<FirstBooking> first_;
  std::unordered_set<std::size_t> unbookable_;  // no expected end makes room for these
  // A request that could not pass at the last look can now only on nodes that have got room back, or were booked.
  std::set<NodeId> fresh_;
  std::set<NodeId> kept_;  // for the next look
  bool is_all_fresh_ = true;
  Openings openings_;
  std::map<RequestShape, double> misfits_;
};

const Registered<Easy> easy_queue("easy", "Backfilling that never delays the first waiting request.");

}  // namespace
}  // namespace kumosim
