#pragma once

#include <optional>
#include <vector>

#include "engine/resources/network.hpp"
#include "model/router.hpp"

namespace kumosim {

/// The places that a deployment's invocations come from, when that is not just its source.
class Origins {
public:
  /// How one of them reaches the deployment.
  struct Access {
    std::vector<Network::Way*> ways;  ///< by connection
    std::vector<double> predicted;    ///< by replica
  };

  Origins(const Platform& platform, const Health& health, const Router& router, Network& network,
          const InvocationPlan& plan, const Application& application, Deployment deployment);

  /// That of a place drawn at random. Users turn to the next when theirs is cut off; null if all are.
  std::shared_ptr<const Access> draw(Random random);

private:
  [[nodiscard]] std::shared_ptr<const Access> connect(const Place& origin) const;

  const Platform& platform_;
  const Health& health_;
  const Router& router_;
  Network& network_;
  const Application& application_;
  Deployment deployment_;
  std::vector<Place> places_;
  std::vector<std::optional<std::shared_ptr<const Access>>> known_;
  std::size_t health_version_ = SIZE_MAX;
};

}  // namespace kumosim
