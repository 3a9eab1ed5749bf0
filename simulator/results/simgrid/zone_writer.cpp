#include "results/simgrid/zone_writer.hpp"

#include <fmt/format.h>

#include "core/limits.hpp"
#include "model/names.hpp"

namespace kumosim {

pugi::xml_node ZoneWriter::add_part(pugi::xml_node zone, const char* kind, const std::string& id) {
  pugi::xml_node& last = last_parts_[zone];
  pugi::xml_node part = last.empty() ? zone.prepend_child(kind) : zone.insert_child_after(kind, last);
  last = part;
  part.append_attribute("id") = id.c_str();
  return part;
}

std::string ZoneWriter::unique(const std::string& name) {
  std::size_t& uses = uses_of_names_[name];
  ++uses;
  return uses == 1 ? name : fmt::format("{}#{}", name, uses);
}

ZoneWriter::Hop ZoneWriter::add_link(pugi::xml_node zone, const std::string& name, double bandwidth, double latency,
                                     const char* sharing) {
  const std::string id = unique(name);
  pugi::xml_node link = add_part(zone, "link", id);
  link.append_attribute("bandwidth") = fmt::format("{}Bps", std::min(bandwidth, limits::largest_number)).c_str();
  link.append_attribute("latency") = fmt::format("{}s", latency).c_str();
  link.append_attribute("sharing_policy") = sharing;
  return {id};
}

ZoneWriter::Hop ZoneWriter::hop_of(pugi::xml_node zone, ChannelId channel) {
  const LinkType& type = platform_.type_of(channel);
  const bool is_split = !type.half_duplex && !type.fat_pipe;
  std::string& id = link_ids_[Platform::link_of(channel)];
  if (id.empty()) {
    const char* sharing = type.fat_pipe ? "FATPIPE" : is_split ? "SPLITDUPLEX" : "SHARED";
    id = add_link(zone, name_of(platform_, Platform::link_of(channel)), type.rate(), type.latency, sharing).link;
  }
  if (!is_split) return {id};
  return {id, channel % 2 == 0 ? "UP" : "DOWN"};
}

ZoneWriter::Hops ZoneWriter::hops_of(pugi::xml_node zone, const Route& route, const std::string& owner) {
  Hops hops;
  for (const ChannelId channel : route) {
    hops.push_back(hop_of(zone, channel));
    if (platform_.cell_of(channel).valid()) hops.push_back(hop_of(zone, platform_.cell_of(channel)));
  }
  if (!hops.empty()) return hops;
  Hop& free = free_links_[owner];
  if (free.link.empty()) free = add_link(zone, owner + "/free", infinity, 0, "SHARED");
  return {free};
}

pugi::xml_node ZoneWriter::add_route(pugi::xml_node zone, const char* kind, const std::string& from,
                                     const std::string& to, const Hops& hops) {
  pugi::xml_node route = zone.append_child(kind);
  route.append_attribute("src") = from.c_str();
  route.append_attribute("dst") = to.c_str();
  for (const Hop& hop : hops) {
    pugi::xml_node link = route.append_child("link_ctn");
    link.append_attribute("id") = hop.link.c_str();
    if (hop.direction != nullptr) link.append_attribute("direction") = hop.direction;
  }
  return route;
}

void ZoneWriter::add_edges(pugi::xml_node zone, const std::string& from, const std::string& to, const Hops& hops,
                           bool both_ways) {
  std::string at = from;
  for (const Hop& hop : hops) {
    const std::string next = &hop == &hops.back() ? to : unique(hop.link + "/end");
    if (&hop != &hops.back()) add_part(zone, "router", next);
    add_route(zone, "route", at, next, {hop}).append_attribute("symmetrical") = both_ways ? "YES" : "NO";
    at = next;
  }
}

}  // namespace kumosim
