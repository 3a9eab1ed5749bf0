#include "engine/resources/symmetry.hpp"

#include <unordered_map>
#include <unordered_set>

#include "core/random.hpp"

namespace kumosim {
namespace {

/// A colour is a hash of all that has told a flow or a channel from others so far.
class Refinement {
public:
  Refinement(std::span<const FlowShape> flows, const std::function<std::uint64_t(ChannelId)>& colour_of)
      : flows_(flows) {
    std::unordered_map<std::size_t, std::uint32_t> numbers;
    for (const FlowShape& flow : flows) {
      flow_colours_.push_back(flow.colour);
      for (const std::span<const ChannelId> way : {flow.there, flow.back}) {
        for (const ChannelId channel : way) {
          const auto [entry, is_new] = numbers.try_emplace(channel, static_cast<std::uint32_t>(numbers.size()));
          if (is_new) channel_colours_.push_back(colour_of(channel));
          crossed_.push_back(entry->second);
        }
      }
    }
  }

  /// Returns whether the colours have settled within the limits.
  bool run(std::size_t most_classes) {
    constexpr int most_rounds = 24;
    std::size_t known = 0;
    for (int round = 0; round < most_rounds; ++round) {
      const std::size_t classes = count(flow_colours_, most_classes);
      if (classes > most_classes) return false;
      const std::size_t colours = classes + count(channel_colours_, SIZE_MAX);
      if (colours == known) return true;
      known = colours;
      recolour();
    }
    return false;
  }

  [[nodiscard]] std::vector<FlowClass> classes() const {
    std::unordered_set<std::uint64_t> seen;
    std::vector<bool> stands_for_its_like;
    for (const std::uint64_t colour : channel_colours_) stands_for_its_like.push_back(seen.insert(colour).second);
    std::vector<FlowClass> classes;
    std::unordered_map<std::uint64_t, std::size_t> numbers;
    auto crossed = crossed_.begin();
    const auto list = [&](std::span<const ChannelId> way, std::vector<ChannelId>& into) {
      for (const ChannelId channel : way) {
        if (stands_for_its_like[*crossed]) into.push_back(channel);
        ++crossed;
      }
    };
    for (std::uint32_t flow = 0; flow < flows_.size(); ++flow) {
      const auto [entry, is_new] = numbers.try_emplace(flow_colours_[flow], classes.size());
      if (is_new) classes.emplace_back();
      FlowClass& own = classes[entry->second];
      own.members.push_back(flow);
      list(flows_[flow].there, own.there);
      list(flows_[flow].back, own.back);
    }
    return classes;
  }

private:
  /// It stops counting past `most`.
  static std::size_t count(const std::vector<std::uint64_t>& colours, std::size_t most) {
    std::unordered_set<std::uint64_t> distinct;
    for (std::size_t i = 0; i < colours.size() && distinct.size() <= most; ++i) {
      if (i == 0 || colours[i] != colours[i - 1]) distinct.insert(colours[i]);
    }
    return distinct.size();
  }

  /// Calls `visit` with each flow, each channel that it crosses, and whether on its way back.
  template <class Visit>
  void for_each_crossing(Visit visit) const {
    auto crossed = crossed_.begin();
    for (std::size_t flow = 0; flow < flows_.size(); ++flow) {
      const std::size_t there = flows_[flow].there.size();
      for (std::size_t hop = 0; hop < there + flows_[flow].back.size(); ++hop, ++crossed)
        visit(flow, *crossed, hop >= there);
    }
  }

  /// Each adds up what it meets, so the order does not matter.
  void recolour() {
    for (std::uint64_t& colour : channel_colours_) colour = hash_of(colour, 2);
    for_each_crossing([&](std::size_t flow, std::size_t channel, bool is_back) {
      channel_colours_[channel] += hash_of(flow_colours_[flow], is_back ? 1 : 0);
    });
    for (std::uint64_t& colour : flow_colours_) colour = hash_of(colour, 2);
    for_each_crossing([&](std::size_t flow, std::size_t channel, bool is_back) {
      flow_colours_[flow] += hash_of(channel_colours_[channel], is_back ? 1 : 0);
    });
  }

  std::span<const FlowShape> flows_;
  std::vector<std::uint32_t> crossed_;  // the channels of all flows in turn, by their numbers here
  std::vector<std::uint64_t> flow_colours_;
  std::vector<std::uint64_t> channel_colours_;
};

}  // namespace

std::vector<FlowClass> find_flow_classes(std::span<const FlowShape> flows,
                                         const std::function<std::uint64_t(ChannelId)>& colour_of,
                                         std::size_t most_classes) {
  Refinement refinement(flows, colour_of);
  return refinement.run(most_classes) ? refinement.classes() : std::vector<FlowClass>();
}

}  // namespace kumosim
