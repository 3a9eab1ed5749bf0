#include "results/tables/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

namespace kumosim {
namespace {

std::string json_text(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// Whole nanoseconds, written as microseconds.
std::string microseconds(double nanoseconds) {
  std::string digits = fmt::format("{:04.0f}", nanoseconds);
  return digits.insert(digits.size() - 3, ".");
}

}  // namespace

Timeline::Timeline(const Platform& platform, const fs::path& folder)
    : platform_(platform),
      table_(folder / "tasks.csv", {"request", "invocation", "task", "device", "track", "start_s", "end_s"}),
      trace_(folder / "trace.json") {
  trace_.write("{\"traceEvents\":[");
}

void Timeline::add(const TaskEvent& event) {
  const std::string device = name_of(platform_, event.device);
  std::vector<double>& ends = track_ends_[event.device];
  if (ends.empty()) {
    trace_.write(fmt::format(R"({}{}{{"ph":"M","name":"process_name","pid":{},"args":{{"name":{}}}}})",
                             std::exchange(separator_, ","), '\n', event.device + 1, json_text(device)));
  }
  const auto track = static_cast<std::size_t>(
      std::ranges::find_if(ends, [&](double end) { return end <= event.started; }) - ends.begin());
  ends.resize(std::max(ends.size(), track + 1));
  ends[track] = event.ended;
  table_.row(std::size_t{event.request}, event.invocation, event.task.name.text, device, track, event.started,
             event.ended);
  // Both ends are rounded alike, or a slice would overlap the next.
  const double start_ns = std::round(event.started * 1e9);
  const double end_ns = std::round(event.ended * 1e9);
  trace_.write(fmt::format(
      R"(,{}{{"ph":"X","name":{},"pid":{},"tid":{},"ts":{},"dur":{},"args":{{"request":{},"invocation":{}}}}})", '\n',
      json_text(event.task.name.text), event.device + 1, track + 1, microseconds(start_ns),
      microseconds(end_ns - start_ns), std::size_t{event.request}, event.invocation));
}

void Timeline::close() {
  table_.close();
  trace_.write("\n]}\n");
  trace_.close();
}

}  // namespace kumosim
