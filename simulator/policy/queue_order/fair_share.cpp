#include <cmath>
#include <numbers>
#include <unordered_map>

#include "model/stock.hpp"
#include "policy/queue_order.hpp"

namespace kumosim {
namespace {

/// A request uses the largest share that it holds of any kind of device, for as long as it holds it.
class FairShare final : public OrderPolicy {
public:
  void declare(Value& settings) override {
    settings.key("half_life", "`fair-share`: after how long past use counts half.",
                 [&](Value& value) { value.positive(half_life_, Unit::time); });
  }

  void begin(const Platform& platform, const Workload& workload) override {
    workload_ = &workload;
    stock_ = std::make_unique<Stock>(platform);
    users_.resize(workload.users.size());
  }

  void note(double now, const Holding& holding, int sign) override {
    if (holding.is_of_move()) return;
    advance(now);
    const Request& request = holding.deployment.request;
    Use& user = users_[workload_->handling_of(request).user];
    if (sign < 0) {
      user.held -= shares_.extract(request.id).mapped();
      return;
    }
    const Stock::Shares taken = stock_->held_by(workload_->application_of(request).graph, holding.deployment);
    const Amount held = std::llround(std::ranges::max(taken) * parts);
    shares_[request.id] = held;
    user.held += held;
  }

  std::vector<double> rank_users(double now) override {
    advance(now);
    std::vector<double> ranks;
    ranks.reserve(users_.size());
    // To seven digits, so that equal use is a tie whatever its rounding.
    for (const Use& user : users_) ranks.push_back(static_cast<float>(user.used));
    return ranks;
  }

private:
  static constexpr double parts = 1e15;  // of the platform, so that what is given back cancels exactly

  struct Use {
    Amount held = 0;
    double used = 0;
  };

  void advance(double now) {
    if (now == now_) return;
    const double rate = std::numbers::ln2 / half_life_;
    const double faded = -std::expm1(-rate * (now - now_));
    for (Use& user : users_) user.used += faded * (static_cast<double>(user.held) / parts / rate - user.used);
    now_ = now;
  }

  double half_life_ = 7 * 86'400;
  const Workload* workload_ = nullptr;
  std::unique_ptr<Stock> stock_;
  std::vector<Use> users_;
  std::unordered_map<std::size_t, Amount> shares_;  // by request
  double now_ = 0;
};

const Registered<FairShare> fair_share_order("fair-share", "The `user` who has used least of late first.");

}  // namespace
}  // namespace kumosim
