#pragma once

#include "model/prediction.hpp"

namespace kumosim {

/// A replica's price a month.
struct Price {
  double reserved = 0;  ///< of the devices and bandwidth that it holds
  double by_use = 0;    ///< of shared devices, if it used them all the time
};
Price price_of(const Platform& platform, const TaskGraph& graph, const Replica& replica);

/// The joules above idle that one part of a task takes in one invocation.
double energy_of(const Platform& platform, const Task& task, const Binding& binding, double input);

/// Adds up what some replicas of a request reserve, offer and give.
class Assessment {
public:
  Assessment(const Platform& platform, const Workload& workload, const Request& request)
      : platform_(platform),
        application_(workload.application_of(request)),
        plan_(workload.invocations_of(request)),
        input_(request.mean_input(application_)),
        offers_load_(request.is_job || (plan_.kind != InvocationPlan::Kind::none && !request.is_done)),
        input_varies_(plan_.sized_share > 0 || (request.input < 0 && !application_.load.input.is_constant())) {}

  void add_claims(const Replica& replica);
  /// Call once, after the last add_claims().
  Claims take_claims();

  /// `held` is what the ledger has of the request already, and `own` what it would have in place of that.
  [[nodiscard]] Surroundings surroundings(const Ledger& ledger, const Claims& held, const Claims& own) const {
    return {platform_, ledger, held, own, plan_.is_steady()};
  }
  [[nodiscard]] Prediction predict(const Replica& replica, const Surroundings& surroundings) const {
    Prediction prediction = kumosim::predict(platform_, application_, plan_, replica, input_, surroundings);
    prediction.is_estimate |= input_varies_ && application_.graph.uses_input;
    return prediction;
  }
  void add_metrics(const Replica& replica, const Surroundings& surroundings);
  [[nodiscard]] const Metrics& metrics() const { return metrics_; }

  /// Fills in the claims and metrics of a placement whose replicas are set.
  void fill_in(Placement& placement, const Ledger& ledger, const Claims& held = {});
  /// The same for its claims and price alone.
  void fill_in_price(Placement& placement);

private:
  void claim_circuit(const Replica& replica, const HeldCircuit& circuit);
  void offer_load(const Replica& replica);
  void offer_presence(const Replica& replica);

  const Platform& platform_;
  const Application& application_;
  const InvocationPlan& plan_;
  double input_;
  bool offers_load_;
  bool input_varies_;
  Claims claims_;
  Metrics metrics_;
};

}  // namespace kumosim
