#pragma once

#include <boost/container_hash/hash.hpp>
#include <unordered_map>

#include "policy/search/choices.hpp"

namespace kumosim {

/// What a request gets if nothing else runs and nothing has failed.
struct Planner::Remembered {
  std::optional<Metrics> metrics;
  SiteId site;                   ///< if it has one task
  std::vector<TaskOption> pick;  ///< if it has several
  bool is_cut_short = false;
};

/// The same for a request that need only be like the one that was remembered.
struct Planner::Recalled {
  std::optional<Metrics> metrics;
  SiteId site;
  const std::vector<TaskOption>& pick;
  bool is_cut_short = false;
};

struct Planner::Memory {
  using Key = std::tuple<RequestShape, std::uint32_t, const InvocationPlan*>;
  using OfferKey =
      std::tuple<std::size_t, std::size_t, std::size_t, std::size_t, std::size_t, double, bool, const InvocationPlan*>;

  std::unordered_map<Key, Remembered, boost::hash<Key>> entries;
  std::size_t size = 0;
  std::unordered_map<OfferKey, Offers, boost::hash<OfferKey>> offers;  ///< whatever the limits
};

}  // namespace kumosim
