#pragma once

#include <memory>
#include <unordered_map>

#include "engine/serving/context.hpp"

namespace kumosim {

/// How a replica's connections cross the network: from the request's source, and from any other place that its
/// invocations come from. Flows with a reservation keep the route on which it is held.
class Connections {
public:
  struct Access {
    PreparedRoute* route = nullptr;  ///< null if none works
    Reservation* reservation = nullptr;

    [[nodiscard]] bool carries(const Transfer& transfer) const {
      return transfer.route == route && transfer.reservation == reservation;
    }
  };
  using Reservations = std::vector<std::unique_ptr<Reservation>>;

  /// Follows the deployment's replica as it is now. Returns the reservations that it no longer has, which must live
  /// until their transfers have been cancelled.
  Reservations connect(ServingContext& context, const Deployment& deployment, std::size_t replica);
  void give_up_room(NetworkModel& network);
  /// No route from or to the source works until it is connected again.
  void lose_source();

  [[nodiscard]] Access access(std::size_t connection, const Invocation& invocation) {
    const Own& own = own_[connection];
    if (own.reservation || !own.has_source || !invocation.origin_site.valid())
      return own.is_lost ? Access{} : Access{own.route, own.reservation.get()};
    return {approach(invocation.origin()).routes[connection], nullptr};
  }
  [[nodiscard]] bool is_reached_from(const Place& origin) { return approach(origin).works; }
  /// Makes the predictions anew if what others reserve or offer has changed.
  void follow_load(const ServingContext& context, const Deployment& deployment, std::size_t replica) {
    if (shares_a_part_ && ledger_version_ != context.ledger->version()) predict_anew(context, deployment, replica);
  }
  [[nodiscard]] const Prediction& predicted(const Invocation& invocation) {
    return invocation.origin_site.valid() ? predicted_from(invocation.origin()) : predicted_;
  }
  /// For each instance, how long an invocation alone takes to get there.
  [[nodiscard]] const std::vector<double>& leads(const Invocation& invocation);
  void prefetch_first_route(const NetworkModel& network, int depth) const {
    if (!own_.empty()) network.prefetch_route(own_[0].route, depth);
  }

private:
  struct Own {
    PreparedRoute* route = nullptr;
    std::unique_ptr<Reservation> reservation;
    bool has_source = false;
    bool is_lost = false;
  };
  /// From one origin.
  struct Approach {
    std::vector<PreparedRoute*> routes;  // by connection
    std::vector<double> leads;
    Prediction predicted;
    Replica rerouted;
    std::size_t ledger_version = SIZE_MAX;
    bool works = true;
  };
  /// What only a deployment with several origins or replicas needs.
  struct Approaches {
    ServingContext* context;
    const Deployment* deployment;
    ApplicationId application;
    Replica replica;
    std::vector<double> leads;  // from the source
    std::unordered_map<std::size_t, Approach> by_origin;
    std::size_t health_version = 0;
  };

  Approach& approach(const Place& origin);
  const Prediction& predicted_from(const Place& origin);
  void predict_anew(const ServingContext& context, const Deployment& deployment, std::size_t replica);

  SmallVector<Own, 1> own_;
  Prediction predicted_;
  std::size_t ledger_version_ = 0;
  bool shares_a_part_ = false;
  std::unique_ptr<Approaches> approaches_;
};

}  // namespace kumosim
