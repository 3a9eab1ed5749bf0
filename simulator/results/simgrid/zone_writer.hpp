#pragma once

#include <map>
#include <pugixml.hpp>

#include "model/placement.hpp"

namespace kumosim {

/// Writes links and routes into the zones of a SimGrid platform file. It gives each link an id of its own, and declares
/// it when a route first takes it.
class ZoneWriter {
public:
  /// A link as a route names it.
  struct Hop {
    std::string link;
    const char* direction = nullptr;
  };
  using Hops = std::vector<Hop>;

  explicit ZoneWriter(const Platform& platform) : platform_(platform) {}

  /// In a zone, SimGrid wants all else before the routes.
  pugi::xml_node add_part(pugi::xml_node zone, const char* kind, const std::string& id);
  Hop add_link(pugi::xml_node zone, const std::string& name, double bandwidth, double latency, const char* sharing);
  /// An empty route gets a link that costs nothing, as SimGrid needs one.
  Hops hops_of(pugi::xml_node zone, const Route& route, const std::string& owner);
  static pugi::xml_node add_route(pugi::xml_node zone, const char* kind, const std::string& from, const std::string& to,
                                  const Hops& hops);
  /// For a zone that searches its routes, which may reverse the links of one edge: an edge for each link.
  void add_edges(pugi::xml_node zone, const std::string& from, const std::string& to, const Hops& hops, bool both_ways);

private:
  Hop hop_of(pugi::xml_node zone, ChannelId channel);
  std::string unique(const std::string& name);

  const Platform& platform_;
  std::map<std::size_t, std::string> link_ids_;
  std::map<std::string, Hop> free_links_;  // by owner
  std::map<std::string, std::size_t> uses_of_names_;
  std::map<pugi::xml_node, pugi::xml_node> last_parts_;  // by zone
};

}  // namespace kumosim
