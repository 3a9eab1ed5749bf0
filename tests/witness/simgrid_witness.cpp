// Sends data over a SimGrid platform: simgrid_witness PLATFORM.xml [--cfg=...]
// Each line of input is "send FROM TO BYTES", "rate LINK HOST LEVEL" for a Wi-Fi station, or "run". At a run, the
// transfers since the last start together, and each prints its seconds and the links of its route.
#include <iomanip>
#include <iostream>
#include <simgrid/s4u.hpp>

namespace s4u = simgrid::s4u;

namespace {

void run(const s4u::Engine& engine, const std::vector<s4u::CommPtr>& transfers) {
  engine.run();
  for (const s4u::CommPtr& transfer : transfers) {
    std::vector<s4u::Link*> route;
    transfer->get_source()->route_to(transfer->get_destination(), route, nullptr);
    std::cout << std::setprecision(17) << transfer->get_finish_time() - transfer->get_start_time();
    for (const s4u::Link* link : route) std::cout << ' ' << link->get_name();
    std::cout << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  const s4u::Engine engine(&argc, argv);
  engine.load_platform(argv[1]);
  engine.seal_platform();
  std::vector<s4u::CommPtr> transfers;
  for (std::string command; std::cin >> command;) {
    if (command == "run") {
      run(engine, transfers);
      transfers.clear();
      continue;
    }
    std::string first;
    std::string second;
    std::uint64_t number = 0;
    std::cin >> first >> second >> number;
    if (command == "rate") {
      engine.link_by_name(first)->set_host_wifi_rate(engine.host_by_name(second), static_cast<int>(number));
    } else {
      transfers.push_back(s4u::Comm::sendto_async(engine.host_by_name(first), engine.host_by_name(second), number));
    }
  }
}
