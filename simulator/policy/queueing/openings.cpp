#include "policy/queueing/openings.hpp"

namespace kumosim {
namespace {

/// Lowers the first so many amounts to those of `most`.
Needs limited(Needs room, const Needs& most, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) room.amounts[i] = std::min(room.amounts[i], most.amounts[i]);
  return room;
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

void Openings::find(const Yardstick& yardstick, const Ledger& ledger, const Booked& booked,
                    const std::set<NodeId>* nodes) {
  wait_ = booked.wait;
  until_then_.clear();
  for_good_.clear();
  const Needs spare = yardstick.without(yardstick.room_of(booked.node, booked.ledger), booked.needs);
  const auto add = [&](NodeId node) {
    const Needs room = yardstick.room_of(node, ledger);
    const bool is_needed = node == booked.node && !booked.has_other_node;
    until_then_.add(room);
    for_good_.add(limited(room, spare, is_needed ? Needs::count : dimension_count));
  };
  if (nodes == nullptr) return yardstick.for_each_unlike_node(ledger, booked.node, add);
  std::ranges::for_each(*nodes, add);
  if (!nodes->contains(booked.node)) add(booked.node);
}

}  // namespace kumosim
