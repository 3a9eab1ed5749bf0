#pragma once

#include <vector>

#include "engine/observer.hpp"
#include "engine/resources/meters.hpp"
#include "policy/scenario.hpp"

namespace kumosim {

/// Each request's bill, and its time up and down, within the window.
///
/// A reservation is paid for while its replica works, and a shared device while a run has it. Where the parts that a
/// device's users would pay for add up to more than all of it, each pays less in proportion.
class Accounts {
public:
  struct Totals {
    double bill = 0;
    double time_up = 0;
    double time_down = 0;
    double time_outside_limits = 0;
  };

  explicit Accounts(const Scenario& scenario);

  void before_change(double now, const Deployment& deployment);
  void after_change(double now, const Deployment& deployment);
  /// A run begins (+1) or stops (-1).
  void count_run(const RunEvent& run, int sign);
  /// Call once, when the run has ended.
  void close(double end, const std::vector<Deployment>& deployments);

  [[nodiscard]] const Totals& of(std::size_t request) const { return totals_[request]; }

private:
  /// What is needed only while a request is placed or has runs.
  struct Account {
    Totals* totals = nullptr;
    double since = 0;
    double price = 0;  // a month, before any rebate
    double run_price = 0;
    double up_from = infinity;
    std::uint32_t runs = 0;
    bool is_open = false;
    bool outside_limits = false;
  };
  /// What a device's users would pay for in all, and the seconds that each has been let off.
  struct Crowding {
    double parts = 0;
    Meter rebate;
  };

  [[nodiscard]] double within_window(double time) const;
  Account& account_of(RequestId request);
  void put_away_if_idle(RequestId request);
  void settle(Account& account, double time) const;
  void count_reservations(double time, const Deployment& deployment, int sign);
  void count_part(double time, Account& account, DeviceId device, double part, int sign);
  [[nodiscard]] double reserved_price(const Deployment& deployment) const;

  const Scenario& scenario_;
  std::vector<Totals> totals_;       // by request
  std::vector<Id<Account>> places_;  // likewise
  std::vector<Account> accounts_;
  std::vector<Id<Account>> unused_;
  std::vector<Crowding> devices_;  // empty until one with a price is used
};

}  // namespace kumosim
