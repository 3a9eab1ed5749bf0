#include "model/link.hpp"

#include <algorithm>
#include <cmath>

namespace kumosim {

void LinkType::prepare() {
  if (stages.empty()) return;
  double period = 0;
  for (const Stage& stage : stages) {
    const double busy = block / (stage.bandwidth * efficiency);
    period = pipelined ? std::max(period, busy) : period + busy + stage.latency;
  }
  rate_of_stages = block / period;
}

double LinkType::staged_time(double size) const {
  const double blocks = std::max(1.0, std::ceil(size / block - 1e-9));
  double per_byte = 0;
  double latencies = 0;
  for (const Stage& stage : stages) {
    per_byte += 1 / (stage.bandwidth * efficiency);
    latencies += stage.latency;
  }
  if (!pipelined || blocks == 1) return size * per_byte + blocks * latencies;
  // The last block may be short. It leaves once it has followed the full blocks through some stage, the worst of
  // which decides, and has then passed the remaining stages unhindered.
  const double last = size - (blocks - 1) * block;
  double before = 0;
  double slowest = 0;
  double finish = 0;
  for (const Stage& stage : stages) {
    const double here = 1 / (stage.bandwidth * efficiency);
    slowest = std::max(slowest, here);
    finish = std::max(finish, block * (before + here + (blocks - 2) * slowest) + last * (per_byte - before));
    before += here;
  }
  return finish + latencies;
}

double LinkType::capacity_between(double from, double to) const {
  const auto sets_bandwidth = [](const LinkChange& change) { return change.bandwidth >= 0; };
  auto next = std::ranges::upper_bound(trace, from, {}, &LinkChange::time);
  const auto last = std::find_if(std::make_reverse_iterator(next), trace.rend(), sets_bandwidth);
  double current = last == trace.rend() ? rate() : last->bandwidth * efficiency;
  double bytes = 0;
  double since = from;
  for (; next != trace.end() && next->time < to; ++next) {
    if (!sets_bandwidth(*next)) continue;
    bytes += current * (next->time - since);
    since = next->time;
    current = next->bandwidth * efficiency;
  }
  return bytes + current * std::max(0.0, to - since);
}

double LinkType::stage_delay(double size) const {
  return stages.empty() ? 0 : std::max(0.0, staged_time(size) - size / rate());
}

}  // namespace kumosim
