#pragma once

#include <simgrid/version.h>

#include <simgrid/kernel/routing/NetZoneImpl.hpp>
#include <simgrid/s4u.hpp>

/// All that differs between the versions of SimGrid, from 3.32 to 4.0.
namespace kumosim::simgrid_version {

using Zone = simgrid::kernel::routing::NetZoneImpl;

#if SIMGRID_VERSION >= 33400
constexpr const char* time_precision = "precision/timing";
constexpr const char* work_precision = "precision/work-amount";
#else
constexpr const char* time_precision = "surf/precision";
constexpr const char* work_precision = "maxmin/precision";
#endif

#if SIMGRID_VERSION >= 40000
inline Zone* make_root(const simgrid::s4u::Engine& engine) { return engine.get_netzone_root()->get_impl(); }
inline simgrid::s4u::Host* add_host(Zone& zone, const std::string& name) { return zone.add_host(name, {1}); }
inline simgrid::s4u::Link* add_link(Zone& zone, const std::string& name, const std::vector<double>& rates) {
  return zone.add_link(name, rates);
}
inline Zone* make_wifi_zone(Zone& parent, const std::string& name) {
  return parent.get_iface()->add_netzone_wifi(name)->get_impl();
}
#else
inline Zone* make_root(const simgrid::s4u::Engine& /*engine*/) {
  return simgrid::s4u::create_empty_zone("root")->get_impl();
}
inline simgrid::s4u::Host* add_host(Zone& zone, const std::string& name) { return zone.create_host(name, {1}); }
inline simgrid::s4u::Link* add_link(Zone& zone, const std::string& name, const std::vector<double>& rates) {
  return zone.create_link(name, rates);
}
inline Zone* make_wifi_zone(Zone& parent, const std::string& name) {
  return simgrid::s4u::create_wifi_zone(name)->set_parent(parent.get_iface())->get_impl();
}
#endif

}  // namespace kumosim::simgrid_version
