#include "policy/queueing/openings.hpp"

namespace kumosim {
namespace {

/// Lowers the first so many amounts to those of `most`.
Needs limited(Needs room, const Needs& most, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) room.amounts[i] = std::min(room.amounts[i], most.amounts[i]);
  return room;
}

bool has_other_node(const Yardstick& yardstick, const Openings::Booked& booked) {
  bool found = !booked.needs.is_of_node();
  yardstick.for_each_unlike_node(booked.ledger, booked.node, [&](NodeId node) {
    found = found || (node != booked.node && booked.needs.is_within(yardstick.room_of(node, booked.ledger)));
  });
  return found;
}

}  // namespace

void Openings::Rooms::clear() {
  rooms_.clear();
  largest_ = {{}, 0};
}

void Openings::Rooms::add(const Needs& room) {
  const auto is_in = [](const Needs& one, const Needs& other) {
    return one.hardware == other.hardware && one.is_at_most(other);
  };
  if (std::ranges::any_of(rooms_, [&](const Needs& known) { return is_in(room, known); })) return;
  std::erase_if(rooms_, [&](const Needs& known) { return is_in(known, room); });
  rooms_.push_back(room);
  largest_.hardware |= room.hardware;
  for (std::size_t i = 0; i < Needs::count; ++i) largest_.amounts[i] = std::max(largest_.amounts[i], room.amounts[i]);
}

void Openings::find(const Yardstick& yardstick, const Ledger& ledger, const Booked& booked) {
  wait_ = booked.wait;
  until_then_.clear();
  for_good_.clear();
  const Needs spare = yardstick.without(yardstick.room_of(booked.node, booked.ledger), booked.needs);
  yardstick.for_each_unlike_node(ledger, booked.node, [&](NodeId node) {
    const Needs room = yardstick.room_of(node, ledger);
    until_then_.add(room);
    if (node != booked.node) for_good_.add(limited(room, spare, dimension_count));
  });
  const std::size_t binding = has_other_node(yardstick, booked) ? dimension_count : Needs::count;
  for_good_.add(limited(yardstick.room_of(booked.node, ledger), spare, binding));
}

}  // namespace kumosim
