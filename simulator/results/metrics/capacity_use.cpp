#include "model/stock.hpp"
#include "results/summary.hpp"

namespace kumosim {
namespace {

void add_kind(const Finished& run, const std::string& kind, Summary& summary) {
  double allocated = 0;
  double busy = 0;
  double size = 0;
  for (std::size_t id = 0; id < run.platform().devices.size(); ++id) {
    const DeviceType& type = run.platform().type_of(DeviceId(id));
    if (type.kind != kind) continue;
    const bool by_cores = Stock::counts_cores(type);
    const double weight = Stock::size_of(type);
    allocated += weight * (by_cores ? run.recorded.reservations.of(ResourceIds::of(DeviceId(id), cores))
                                    : run.recorded.reservations.of(DeviceId(id)))
                              .mean;
    busy += weight * run.outcome.usage.device_busy[id];
    size += weight;
  }
  summary.add(kind + "_allocation", mean_of(allocated, size));
  summary.add(kind + "_utilisation", mean_of(busy, size * run.span()));
}

}  // namespace

void add_capacity_use(const Finished& run, Summary& summary) {
  for (const char* kind : {"cpu", "gpu", "fpga"}) add_kind(run, kind, summary);
  const ReservationStats& reserved = run.recorded.reservations;
  summary.add("gpu_fragmentation", summary["gpu_allocation"] >= 0 ? reserved.gpu_fragmentation() : undefined);

  double boards = 0;
  double boards_used = 0;
  double words = 0;
  double words_used = 0;
  std::size_t slots = 0;
  for (const Fabric& fabric : run.platform().fabrics) {
    boards += static_cast<double>(fabric.boards.size());
    for (const DeviceId board : fabric.boards) boards_used += reserved.of(board).mean;
    if (!fabric.has_circuits()) continue;
    slots = std::max(slots, fabric.slots);
    for (std::size_t word = 0; word < std::size_t{2} * fabric.cables.count * fabric.type->stdm.value().lanes;
         ++word, ++words)
      words_used += reserved.of(fabric.slot_words.at(word)).mean;
  }
  summary.add("board_use", mean_of(boards_used, boards));
  summary.add("board_fragmentation", boards > 0 ? reserved.board_fragmentation() : undefined);
  summary.add("slots", slots > 0 ? static_cast<double>(slots) : undefined);
  summary.add("slot_use", mean_of(words_used, words));
}

}  // namespace kumosim
