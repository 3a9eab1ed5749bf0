#include "engine/resources/simgrid/platform_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "core/text.hpp"
#include "engine/resources/simgrid/loader.hpp"

namespace kumosim {
namespace {

constexpr std::chrono::seconds time_to_load(120);
constexpr std::chrono::seconds time_for_a_route(10);

}  // namespace

SimGridFile::SimGridFile(const std::string& text, Location file, const Name& gateway, const WrittenBandwidth& written)
    : file_(std::move(file)),
      loader_([&] { return loader::serve(text, gateway.text, written); }),
      has_clusters_(text.find("<cluster") != std::string::npos) {
  for (std::string line = next_line(); !line.empty(); line = next_line()) {
    const std::vector<std::string> fields = split(line, loader::separator);
    if (fields[0] == "no gateway")
      throw InputError(gateway.where, unknown_name("host or router", gateway.text, {fields.begin() + 1, fields.end()}));
    if (fields[0] == "host") {
      hosts_.push_back(
          {fields[1], std::stod(fields[2]), std::stoul(fields[3]), fields[4], {fields.begin() + 5, fields.end()}});
    } else {
      links_.push_back({fields[1], std::strtod(fields[2].c_str(), nullptr), std::strtod(fields[3].c_str(), nullptr),
                        static_cast<Link::Sharing>(std::stoi(fields[4]))});
    }
  }
  if (hosts_.empty()) throw InputError(file_, "this platform has no hosts");
  is_loaded_ = true;
  misses_.resize(hosts_.size() + 1);
  // Some faults of a file show only in its routes.
  constexpr std::size_t most_probes = 16;
  const std::size_t last = hosts_.size() - 1;
  for (std::size_t probe = 0; probe < std::min(last, most_probes); ++probe) {
    route(0, last - probe * last / most_probes);
    route(last - probe * last / most_probes, 0);
  }
}

/// The loader's own next line. Others are SimGrid's.
std::string SimGridFile::next_line() {
  std::string& output = loader_.output();
  while (true) {
    const std::size_t end = output.find('\n', read_);
    if (end == std::string::npos) {
      output.erase(0, std::exchange(read_, 0));
      const Process::Io state = loader_.receive(Process::Clock::now() + (is_loaded_ ? time_for_a_route : time_to_load));
      if (state != Process::Io::done) fail(state == Process::Io::timed_out);
      continue;
    }
    const std::string_view line = std::string_view(output).substr(read_, end - read_);
    read_ = end + 1;
    if (line.starts_with(loader::mark)) return std::string(line.substr(1));
    const bool has_cause = !complaints_.empty() && !complaints_.ends_with(':');
    if (!has_cause && !line.starts_with('*')) complaints_ += (complaints_.empty() ? "" : " ") + std::string(trim(line));
  }
}

void SimGridFile::fail(bool has_timed_out) {
  if (has_timed_out && is_loaded_)
    throw InputError(file_, "SimGrid searches for a route without end, as it does if a Dijkstra zone is not connected");
  if (has_timed_out)
    throw InputError(file_, fmt::format("SimGrid did not load this file within {} s", time_to_load.count()));
  const char* doing = is_loaded_ ? "find a route in this file" : "load this file";
  if (complaints_.empty() || complaints_.starts_with("Segmentation") ||
      complaints_.find("Sanitizer") != std::string::npos) {
    const char* advice = has_clusters_ ? "each cluster's radical and topo_parameters suit each other and its topology"
                                       : "it has hosts, and routes that join all of a Dijkstra zone";
    throw InputError(file_, fmt::format("SimGrid crashes when it tries to {}; check that {}", doing, advice));
  }
  if (complaints_.ends_with("stoi")) complaints_ = "a cluster's topo_parameters lack a number";
  std::size_t line = 0;
  std::string_view cause = complaints_;
  if (const std::size_t at = cause.find(loader::path);
      at != std::string_view::npos && cause.size() > at + loader::path.size()) {
    const char* rest = std::from_chars(&cause[at + loader::path.size()] + 1, cause.data() + cause.size(), line).ptr;
    cause.remove_prefix(std::min(cause.size(), static_cast<std::size_t>(rest - cause.data()) + 1));
  }
  throw InputError(file_.at(line, line > 0 ? 1 : 0), fmt::format("SimGrid cannot {}: {}", doing, trim(cause)));
}

const std::optional<SimGridFile::Links>& SimGridFile::route(std::size_t from, std::size_t to) {
  // A question takes as long as dozens of routes, so a host that keeps sending to new ones is given many at a time.
  constexpr std::uint32_t most_single_questions = 6;
  constexpr std::size_t block = 512;
  const std::size_t ends = misses_.size();
  if (const auto known = routes_.find(from * ends + to); known != routes_.end()) return known->second;
  ++misses_[from];
  if (misses_[from] <= most_single_questions) {
    fetch(from, to, 1);
  } else {
    const std::size_t first = to - to % block;
    fetch(from, first, std::min(block, ends - first));
  }
  return routes_.at(from * ends + to);
}

void SimGridFile::fetch(std::size_t from, std::size_t first, std::size_t count) {
  loader_.send(fmt::format("{} {} {}\n", from, first, count), Process::Clock::now() + time_for_a_route);
  for (std::size_t to = first; to < first + count; ++to) {
    const std::string line = next_line();
    std::optional<Links>& links = routes_[from * misses_.size() + to];
    if (line == loader::no_route) continue;
    links.emplace();
    for (const char* next = line.data(); next < line.data() + line.size(); ++next)
      next = std::from_chars(next, line.data() + line.size(), links->emplace_back()).ptr;
  }
}

}  // namespace kumosim
