#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <tuple>
#include <vector>

#include "core/labels.hpp"
#include "model/application.hpp"

namespace kumosim {

/// What a placement gives its user: seconds, money a month, and joules an invocation.
struct Metrics {
  double response_time = 0;
  double price = 0;
  double energy = 0;
  float overload = 0;  ///< the highest load on a part that cannot carry it; the wait there is not in the response time
  bool is_estimate = false;  ///< the response time, if an invocation may take another
};

/// Whether `value` is at most `limit`, allowing for the rounding in sums of times and prices.
constexpr bool at_most(double value, double limit) { return value <= limit * (1 + 1e-9); }

/// What a user asks to minimise: a weighted sum of the metrics.
struct Objective {
  std::string name;
  Metrics weights;

  [[nodiscard]] double of(const Metrics& metrics) const {
    return weights.response_time * metrics.response_time + weights.price * metrics.price +
           weights.energy * metrics.energy;
  }
  /// Lower is better: what is not overloaded, then the weighted sum, then the faster, and then the cheaper.
  [[nodiscard]] std::array<double, 4> rank(const Metrics& metrics) const {
    return {metrics.overload, of(metrics), metrics.response_time, metrics.price};
  }
  /// By rank, where values that differ only by rounding are equal.
  [[nodiscard]] bool prefers(const Metrics& one, const Metrics& other) const {
    const auto is_less = [](double a, double b) { return !at_most(b, a); };
    return std::ranges::lexicographical_compare(rank(one), rank(other), is_less);
  }
  [[nodiscard]] bool is_worse(const Metrics& one, const Metrics& other) const {
    if (weights.response_time > 0 && one.overload != other.overload) return one.overload > other.overload;
    return !at_most(of(one), of(other));
  }
};

/// A ratio in which 0/0 is 1.
constexpr double ratio(double above, double below) {
  return above == below ? 1 : below == 0 ? infinity : above / below;
}

/// The ratio of two response times, of which an overloaded one grows without end.
constexpr double time_ratio(const Metrics& above, const Metrics& below) {
  return ratio(above.overload, below.overload) *
         (above.overload > 0 || below.overload > 0 ? 1 : ratio(above.response_time, below.response_time));
}

/// What decides where a request can run.
using RequestShape =
    std::tuple<std::size_t, std::size_t, std::size_t, std::size_t, std::size_t, double, double, double, bool>;

/// What becomes of a request that outlasts its estimate.
enum class Overrun : std::uint8_t { continues, killed, foreseen };

/// How queues and failures treat a request. Many share one.
struct Handling {
  double priority = 0;
  double checkpoint = infinity;  ///< the seconds of work from one to the next
  std::uint32_t user = 0;        ///< in Workload::users
  Overrun overrun = Overrun::continues;

  [[nodiscard]] auto key() const { return std::tie(priority, checkpoint, user, overrun); }
  bool operator<(const Handling& other) const { return key() < other.key(); }
};

struct Request {
  enum : std::uint8_t { minimize_response_time, minimize_price };

  RequestId id;
  ApplicationId application;
  std::uint32_t handling = 0;                       ///< in Workload::handlings
  std::uint8_t objective = minimize_response_time;  ///< in Workload::objectives
  bool is_job = false;                              ///< it has work of its own, and is not invoked
  bool until_done = false;                          ///< it leaves when that work or its invocations have ended
  bool is_done = false;                             ///< they have, so that it offers no more load
  Place source;
  Place pin;
  double arrival = 0;
  double lifetime = infinity;
  double estimate = infinity;  ///< of the lifetime or the run time, for backfilling
  double max_response_time = infinity;
  double max_price = infinity;
  double input = -1;         ///< negative to use the application's; a job's is its run time
  double traced_input = -1;  ///< the mean over its invocations, if a trace gives their sizes

  [[nodiscard]] bool accepts(const Metrics& metrics) const {
    const double response_time = metrics.overload > 0 ? infinity : metrics.response_time;
    return at_most(response_time, max_response_time) && at_most(metrics.price, max_price);
  }
  [[nodiscard]] RequestShape shape() const {
    return {application,       source.site, source.node,   pin.site, pin.node,
            max_response_time, max_price,   known_input(), is_done};
  }
  /// Of a job, on devices of speed 1.
  [[nodiscard]] double run_time() const { return input; }
  /// One that fits wherever this does, and that stands for all jobs that differ only in their run time.
  [[nodiscard]] Request per_second() const {
    Request twin = *this;
    if (is_job && max_response_time == infinity) twin.input = 1;
    return twin;
  }
  /// Negative if it is that of the application as which it runs.
  [[nodiscard]] double known_input() const { return traced_input >= 0 ? traced_input : input; }
  [[nodiscard]] double mean_input(const Application& of) const {
    return known_input() >= 0 ? known_input() : of.load.input.mean();
  }
};

/// From its time on, requests that were fed from one place are fed from another.
struct SourceMove {
  double time = 0;
  Place from;
  Place to;
};

struct Workload {
  std::deque<Application> applications;  ///< the declared ones, then requests' variations of them
  std::size_t declared = 0;
  std::vector<Objective> objectives{{"response_time", {1, 0, 0}}, {"price", {0, 1, 0}}, {"energy", {0, 0, 1}}};
  std::vector<Request> requests;  ///< in order of arrival
  Labels own_ids;                 ///< by request, what its table called it; empty if no table did
  std::vector<SourceMove> source_moves;
  std::vector<Handling> handlings{{}};
  std::vector<std::string> users{""};
  /// How many requests for each application the streams' mixes and tables promise, before anything is drawn.
  std::map<ApplicationId, double> stated_mix;

  [[nodiscard]] const Handling& handling_of(const Request& request) const { return handlings[request.handling]; }
  [[nodiscard]] const Application& application_of(const Request& request) const {
    return applications[request.application];
  }
  /// The application that it asked for, even while it runs as its fallback.
  [[nodiscard]] const Application& asked_by(const Request& request) const {
    return application_of(requests[request.id]);
  }
  /// A fallback is invoked as the application that was asked for.
  [[nodiscard]] const InvocationPlan& invocations_of(const Request& request) const {
    return asked_by(request).load.invocations;
  }
};

}  // namespace kumosim
