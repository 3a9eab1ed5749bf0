#include "model/traffic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/random.hpp"

namespace kumosim {
namespace {

std::size_t bits_of(std::size_t count) {
  if (!std::has_single_bit(count) || count < 2)
    throw ValueError(fmt::format("the pattern needs a power of two, not {} ends", count));
  return static_cast<std::size_t>(std::countr_zero(count));
}

std::size_t side_of(std::size_t count) {
  const auto side = static_cast<std::size_t>(std::lround(std::sqrt(count)));
  if (side * side != count) throw ValueError(fmt::format("the pattern needs a square number, not {} ends", count));
  return side;
}

/// A pattern in which each of n senders has one receiver.
struct Permutation {
  const char* name;
  std::size_t (*receiver)(std::size_t i, std::size_t n);
};

constexpr std::array permutations{
    Permutation{"one-to-one", [](std::size_t i, std::size_t) { return i; }},
    Permutation{"transpose", [](std::size_t i, std::size_t n) { return i / side_of(n) + i % side_of(n) * side_of(n); }},
    Permutation{"reversal",
                [](std::size_t i, std::size_t n) {
                  std::size_t reversed = 0;
                  for (std::size_t bit = 0; bit < bits_of(n); ++bit) reversed = reversed << 1U | (i >> bit & 1U);
                  return reversed;
                }},
    Permutation{"shuffle", [](std::size_t i, std::size_t n) { return (i << 1U | i >> (bits_of(n) - 1)) % n; }},
    Permutation{"butterfly",
                [](std::size_t i, std::size_t n) { return (i >> (bits_of(n) - 1)) == (i & 1U) ? i : i ^ (n / 2 + 1); }},
    Permutation{"complement", [](std::size_t i, std::size_t n) { return n - 1 - i; }},
    Permutation{"tornado",
                [](std::size_t i, std::size_t n) { return i - i % side_of(n) + (i + side_of(n) / 2) % side_of(n); }},
    Permutation{"neighbour", [](std::size_t i, std::size_t n) { return (i + 1) % n; }},
    Permutation{"uniform",
                [](std::size_t i, std::size_t n) { return (i + 1 + Random(i, "traffic").below(n - 1)) % n; }},
};

}  // namespace

const std::vector<std::string>& traffic_names() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all{"scatter", "gather", "broadcast", "all-to-all"};
    for (const Permutation& permutation : permutations) all.emplace_back(permutation.name);
    return all;
  }();
  return names;
}

TrafficPairs traffic_pairs(const std::string& name, std::size_t senders, std::size_t receivers) {
  TrafficPairs pairs;
  if (senders == 0 || receivers == 0) return pairs;
  if (const auto* found = std::ranges::find(permutations, name, &Permutation::name); found != permutations.end()) {
    if (senders != receivers)
      throw ValueError(fmt::format("{} needs as many senders as receivers, not {} and {}", name, senders, receivers));
    for (std::size_t i = 0; i < senders; ++i) pairs.emplace_back(i, found->receiver(i, senders));
  } else if (name == "scatter" || name == "gather") {
    const std::size_t many = std::max(senders, receivers);
    if ((name == "scatter" ? receivers : senders) != many)
      throw ValueError(fmt::format("{} cannot join {} senders to {} receivers", name, senders, receivers));
    for (std::size_t i = 0; i < many; ++i) pairs.emplace_back(i * senders / many, i * receivers / many);
  } else {
    if (senders * receivers > limits::connections)
      throw ValueError(fmt::format("{} makes more than the limit of {} connections", name, limits::connections));
    for (std::size_t i = 0; i < senders * receivers; ++i) pairs.emplace_back(i / receivers, i % receivers);
  }
  return pairs;
}

}  // namespace kumosim
