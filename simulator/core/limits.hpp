#pragma once

#include <cstddef>

/// Input past these limits is refused. docs/input.md lists them for users.
namespace kumosim::limits {

constexpr std::size_t yaml_bytes = 4'000'000;
constexpr std::size_t yaml_depth = 64;
constexpr std::size_t yaml_values = 250'000;  // with aliases expanded
constexpr std::size_t graph_file_bytes = 64'000'000;
constexpr std::size_t table_bytes = 8'000'000'000;
constexpr std::size_t line_bytes = 1'000'000;
constexpr std::size_t sites = 2'000'000;
constexpr std::size_t devices = 4'000'000;  // and as many nodes
constexpr std::size_t simgrid_hosts = 200'000;
constexpr std::size_t exported_routes = 2'000'000;  // that must be written out one by one
constexpr std::size_t boards = 4'096;               // in one fabric
constexpr std::size_t switches = 4'096;
constexpr std::size_t fabric_cables = 150'000;
constexpr std::size_t cables = 4'000'000;  // in all fabrics
constexpr std::size_t requests = 20'000'000;
constexpr std::size_t objectives = 250;
constexpr std::size_t instances = 100'000;      // task replicas in one application
constexpr std::size_t connections = 5'000'000;  // between them
constexpr std::size_t ring_ranks = 10'000;      // in one collective, whose messages are their square
constexpr std::size_t rounds = 100'000'000;     // of a repeat
constexpr std::size_t invocations_in_flight = 20'000'000;
constexpr std::size_t timed_events = 20'000'000;  // samples, timed rounds or failures in one run
constexpr std::size_t sweep_runs = 1'000'000;
constexpr std::size_t flows = 300'000;   // for kumosim route
constexpr double largest_number = 1e18;  // with its unit applied; Unix time in nanoseconds is larger

}  // namespace kumosim::limits
