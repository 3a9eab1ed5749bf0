#include "input/tables/request_draws.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/limits.hpp"
#include "model/stock.hpp"

namespace kumosim {
namespace {

/// The times of arrival stay where they are. It is not std::shuffle, whose draws differ between libraries.
void shuffle(std::span<Request> rows, Random random) {
  for (std::size_t left = rows.size(); left > 1; --left) {
    Request& drawn = rows[random.below(left)];
    std::swap(drawn, rows[left - 1]);
    std::swap(drawn.arrival, rows[left - 1].arrival);
  }
}

/// What each row asks for, as a share of the kind of device that they all want most of.
std::vector<double> demands_of(std::span<const Request> rows, const Platform& platform, const Workload& workload) {
  const Stock stock(platform);
  std::map<ApplicationId, Stock::Shares> asked;
  std::vector<double> sums(stock.kinds().size());
  for (const Request& row : rows) {
    const auto [entry, is_new] = asked.try_emplace(row.application);
    if (is_new) entry->second = stock.asked_by(workload.application_of(row));
    std::ranges::transform(sums, entry->second, sums.begin(), std::plus());
  }
  const auto most = std::ranges::max_element(sums);
  if (most == sums.end() || *most == 0) throw ValueError("the table asks for no device, so it cannot reach a demand");
  std::vector<double> demands;
  for (const Request& row : rows)
    demands.push_back(asked[row.application][static_cast<std::size_t>(most - sums.begin())]);
  return demands;
}

void fill(double demand, const Platform& platform, Random random, std::size_t first, Workload& workload) {
  std::vector<Request>& requests = workload.requests;
  const std::vector<Request> rows(requests.begin() + static_cast<std::ptrdiff_t>(first), requests.end());
  const std::vector<double> demands = demands_of(rows, platform, workload);
  const double mean = std::accumulate(demands.begin(), demands.end(), 0.0) / static_cast<double>(rows.size());
  if (static_cast<double>(first) + demand / mean > limits::requests)
    throw ValueError(fmt::format("this demand makes more than the limit of {} requests", limits::requests));
  requests.resize(first);
  double asked = 0;
  for (std::size_t number = 0; !at_most(demand, asked); ++number) {
    const std::size_t row = number < rows.size() ? number : random.below(rows.size());
    requests.push_back(rows[row]);
    asked += demands[row];
  }
}

}  // namespace

void redraw_requests(const RequestFile& file, const Platform& platform, Random random, std::size_t first,
                     Workload& workload) {
  const std::span<Request> rows = std::span(workload.requests).subspan(first);
  for (Request& row : rows) row.arrival /= file.speed_up;
  if (file.shuffle) shuffle(rows, random.child(0));
  if (file.demand != infinity) fill(file.demand, platform, random.child(1), first, workload);
}

}  // namespace kumosim
