#include "optimize/assignment.hpp"

#include "support.hpp"

namespace kumosim::test {
namespace {

using Choices = std::vector<Assignment::Choice>;

std::vector<Amount> loads(const Assignment& problem, const Choices& choices) {
  std::vector<Amount> load(problem.capacity.size());
  for (std::size_t i = 0; i < choices.size(); ++i) {
    const Assignment::Option& option = problem.items[i].options[choices[i].option];
    for (const Assignment::Use& use : option.uses) load[use.row] += use.amount;
    for (std::uint32_t number = 0; number < option.pieces.size(); ++number) {
      const Assignment::Piece& piece = option.pieces[number];
      for (std::size_t d = 0; d < dimension_count; ++d)
        load[problem.pools[piece.pool].row(choices[i].bins[number], d)] += piece.size[d];
    }
  }
  return load;
}

bool fits(const Assignment& problem, const Choices& choices) {
  return std::ranges::equal(loads(problem, choices), problem.capacity, std::less_equal{});
}

double brute_force(const Assignment& problem, Choices& choices) {
  if (!fits(problem, choices)) return infinity;
  if (choices.size() == problem.items.size()) return 0;
  const std::vector<Assignment::Option>& options = problem.items[choices.size()].options;
  double best = infinity;
  for (std::uint32_t option = 0; option < options.size(); ++option) {
    for (std::uint32_t bins = 0; bins < 1U << options[option].pieces.size(); ++bins) {
      choices.push_back({option, {bins % 2, bins / 2}});
      best = std::min(best, options[option].cost + brute_force(problem, choices));
      choices.pop_back();
    }
  }
  return best;
}

/// Three pools of two bins in two dimensions, and two links. Some options have two pieces, or name a bin's rows.
Assignment random_problem(Random random) {
  const auto below = [&](std::size_t bound) { return static_cast<std::uint32_t>(random.below(bound)); };
  Assignment problem;
  problem.pools = {{0, 2}, {12, 2}, {24, 2}};
  problem.capacity.resize(38);
  Choices now;
  for (int i = 0; i < 7; ++i) {
    Assignment::Item& item = problem.items.emplace_back();
    const Resources size{2 + below(5), below(3)};
    for (std::uint32_t k = 0, first = below(3); k < 3; ++k) {
      Assignment::Option option{k == 0 ? 0 : random.uniform() - 0.7, {}, {{(first + k) % 3, size}}};
      if (i < 2) option.pieces.push_back({below(3), {1 + below(3)}});
      if (below(2) == 0) option.uses.push_back({36 + below(2), 1 + below(3)});
      if (k == 2 && below(6) == 0) option = {option.cost, {{6 * below(6), size[0]}}, {}};
      item.options.push_back(option);
    }
    now.push_back({0, {below(2), below(2)}});
    for (std::uint32_t number = 0; number < item.options[0].pieces.size(); ++number)
      item.options[0].pieces[number].home = now.back().bins[number];
  }
  problem.capacity = loads(problem, now);
  for (Amount& capacity : problem.capacity) capacity = std::max<Amount>(capacity, 3 + below(5));
  return problem;
}

}  // namespace

TEST_CASE("GLPK finds what brute force finds") {
  int improved = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    INFO("seed ", seed);
    const Assignment problem = random_problem(Random(seed, "assignment"));
    const Assignment::Solution solution = problem.solve(1);
    Choices none;
    REQUIRE(fits(problem, solution.choices));
    CHECK(solution.cost == doctest::Approx(brute_force(problem, none)).epsilon(1e-7));
    CHECK(solution.gap == 0);
    CHECK(problem.relax(1).bound <= solution.cost + 1e-7);
    improved += solution.cost < 0 ? 1 : 0;
  }
  CHECK(improved > 150);
}

TEST_CASE("a search that is cut short is no worse than staying, and its gap is true") {
  int unproven = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const Assignment problem = random_problem(Random(seed, "assignment"));
    const Assignment::Solution hurried = problem.solve(static_cast<double>(seed % 4) * 4e-6);
    CHECK(fits(problem, hurried.choices));
    CHECK(hurried.cost <= 0);
    CHECK(hurried.cost - hurried.gap <= problem.solve(1).cost + 1e-7);
    unproven += hurried.gap > 0 ? 1 : 0;
  }
  CHECK(unproven > 10);
}

}  // namespace kumosim::test
