#include "input/simgrid/screening.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "input/xml_file.hpp"

namespace kumosim {
namespace {

class Screening {
public:
  explicit Screening(const fs::path& path) : file_(path, pugi::parse_full | pugi::parse_ws_pcdata) {}

  ScreenedPlatform run() {
    const pugi::xml_node root = file_.document().child("platform");
    if (root.empty()) throw InputError(file_.where(), "this is not a SimGrid platform: it has no <platform>");
    check_heading(root);
    for (const pugi::xpath_node& found : root.select_nodes(".//*")) look_at(found.node());
    for (auto element = dropped_.rbegin(); element != dropped_.rend(); ++element)
      element->parent().remove_child(*element);
    result_.hosts = static_cast<std::size_t>(hosts_);
    result_.text = file_.text();
    if (is_changed_) {
      std::ostringstream text;
      file_.document().save(text, "", pugi::format_raw | pugi::format_no_declaration);
      result_.text = text.str();
    }
    for (const auto& [what, first, count] : losses_) {
      const std::string times = count > 1 ? fmt::format(" ({} times)", count) : "";
      result_.warnings.push_back(first.message("warning", fmt::format("not carried over{}: {}", times, what)));
    }
    return std::move(result_);
  }

private:
  struct Loss {
    std::string what;
    Location first;
    std::size_t count;
  };

  void note(const pugi::xml_node& element, const std::string& what) {
    const auto [number, is_new] = loss_numbers_.try_emplace(what, losses_.size());
    if (is_new) losses_.push_back({what, file_.where(element), 0});
    ++losses_[number->second].count;
  }

  void check_heading(const pugi::xml_node& root) {
    if (!is_utf8(file_.text())) throw InputError(file_.where(), "this file is not UTF-8; save it as that");
    if (root.attribute("version").empty())
      throw InputError(file_.where(root), "SimGrid needs a version, as in <platform version=\"4.1\">");
    const auto is_doctype = [](const pugi::xml_node& node) { return node.type() == pugi::node_doctype; };
    if (!file_.document().find_child(is_doctype).empty()) return;
    throw InputError(file_.where(root),
                     "SimGrid needs <!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\"> before this");
  }

  void look_at(pugi::xml_node element) {
    const std::string_view kind = element.name();
    const std::string_view id = element.attribute("id").value();
    if (kind == "peer" || lower_case(element.attribute("routing").value()) == "vivaldi")
      throw InputError(file_.where(element), "a Vivaldi zone cannot be read, as its latencies are not those of links");
    if (kind == "cluster" || kind == "cabinet") count_hosts(element);
    if (kind == "host") ++hosts_;
    if (lower_case(element.attribute("topology").value()) == "dragonfly") check_dragonfly(element);
    if (result_.name.empty() && (kind == "zone" || kind == "AS" || kind == "cluster")) result_.name = id;
    if (kind == "link") result_.bandwidths.emplace(id, element.attribute("bandwidth").value());
    drop_what_reaches_out(element);
    note_what_is_unused(element);
  }

  /// The loader would first list every number.
  void count_hosts(const pugi::xml_node& cluster) {
    for (const std::string& range : split(cluster.attribute("radical").value(), ',')) {
      const std::vector<std::string> ends = split(range, '-');
      const auto is_number = [](const std::string& end) {
        return !trim(end).empty() && trim(end).find_first_not_of("0123456789") == std::string::npos;
      };
      const double more = std::strtod(ends.back().c_str(), nullptr) - std::strtod(ends[0].c_str(), nullptr);
      if (ends.size() > 2 || !std::ranges::all_of(ends, is_number) || more < 0)
        throw InputError(file_.where(cluster), fmt::format("{} in its radical should read like 7 or 0-15; commas part "
                                                           "several",
                                                           in_quotes(range)));
      hosts_ += more + 1;
    }
    if (hosts_ <= limits::simgrid_hosts) return;
    throw InputError(file_.where(cluster),
                     fmt::format("the platform has more than the limit of {} hosts", limits::simgrid_hosts));
  }

  /// SimGrid would read past the end of a list: it may crash, or give any route.
  void check_dragonfly(const pugi::xml_node& cluster) const {
    const std::vector<std::string> levels = split(cluster.attribute("topo_parameters").value(), ';');
    if (levels.size() < 3) return;  // the loader says what is wrong
    const double groups = std::strtod(levels[0].c_str(), nullptr);
    const double routers = std::strtod(levels[2].c_str(), nullptr);
    if (groups <= routers) return;
    throw InputError(file_.where(cluster),
                     fmt::format("SimGrid crashes on a dragonfly with more groups ({}) than routers in a chassis ({})",
                                 groups, routers));
  }

  void drop_what_reaches_out(pugi::xml_node element) {
    static const std::map<std::string_view, std::string_view> elements{
        {"config", "<config>; choose the network's model with simulation.network"},
        {"trace", "<trace>"},
        {"trace_connect", "<trace_connect>"},
        {"actor", "<actor>"},
        {"process", "<process>"}};
    static const std::map<std::string_view, std::string_view> attributes{
        {"availability_file", "availability_file; speeds stay as stated"},
        {"speed_file", "speed_file; speeds stay as stated"},
        {"bandwidth_file", "bandwidth_file; bandwidths stay as stated"},
        {"latency_file", "latency_file; latencies stay as stated"},
        {"state_file", "state_file; list what fails under failures"}};
    if (const auto known = elements.find(element.name()); known != elements.end()) {
      note(element, std::string(known->second));
      dropped_.push_back(element);
      is_changed_ = true;
    }
    for (const auto& [name, what] : attributes) {
      if (!element.remove_attribute(std::string(name).c_str())) continue;
      note(element, std::string(what));
      is_changed_ = true;
    }
  }

  void note_what_is_unused(const pugi::xml_node& element) {
    const std::string_view kind = element.name();
    const auto text_of = [&](const char* attribute) { return std::string_view(element.attribute(attribute).value()); };
    if (kind == "disk") note(element, "<disk>");
    if (!text_of("coordinates").empty()) note(element, "coordinates");
    if (kind != "prop" && text_of("id").find('/') != std::string_view::npos)
      note(element, "a / in a name, which becomes _");
    if (text_of("speed").find(',') != std::string_view::npos)
      note(element, "further speeds; a host keeps the pstate that it begins in");
    if (text_of("bandwidth").find(',') != std::string_view::npos)
      note(element, "further rates of a Wi-Fi link; all its stations have the first");
    if (!text_of("loopback_bw").empty() || (kind == "route" && text_of("src") == text_of("dst")))
      note(element, "a loopback; data within a node takes no time");
    const std::string_view owner = element.parent().name();
    const bool is_of_hosts = owner == "host" || owner == "cluster";
    const bool is_used = (text_of("id") == "wattage_per_state" && is_of_hosts) || text_of("id") == "access_point";
    if (kind == "prop" && !is_used && owner != "config" && owner != "disk" && owner != "actor")
      note(element, "the property " + in_quotes(text_of("id")));
  }

  XmlFile file_;
  ScreenedPlatform result_;
  std::vector<Loss> losses_;
  std::map<std::string, std::size_t> loss_numbers_;
  std::vector<pugi::xml_node> dropped_;
  double hosts_ = 0;
  bool is_changed_ = false;
};

}  // namespace

ScreenedPlatform screen_platform(const fs::path& path) { return Screening(path).run(); }

}  // namespace kumosim
