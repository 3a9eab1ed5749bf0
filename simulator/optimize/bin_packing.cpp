#include "optimize/bin_packing.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace kumosim {
namespace {

using Pieces = std::span<const Assignment::Piece* const>;
using Bins = std::vector<std::uint32_t>;

bool holds(const Resources& room, const Resources& size) { return std::ranges::equal(size, room, std::less_equal{}); }

void add_times(Resources& room, const Resources& size, Amount times) {
  for (std::size_t d = 0; d < dimension_count; ++d) room[d] += times * size[d];
}

/// The largest first, each at home or in the first bin after it that has room.
std::optional<Bins> pack_in_order(Pieces pieces, std::vector<Resources> rooms, bool stayers_first) {
  std::vector<std::size_t> order(pieces.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) {
    return std::pair(stayers_first && pieces[i]->home != Assignment::none, pieces[i]->size);
  });
  Bins bins(pieces.size(), Assignment::none);
  for (const std::size_t i : order) {
    const std::size_t first = pieces[i]->home == Assignment::none ? 0 : pieces[i]->home;
    for (std::size_t tried = 0; tried < rooms.size() && bins[i] == Assignment::none; ++tried) {
      const std::size_t bin = (first + tried) % rooms.size();
      if (holds(rooms[bin], pieces[i]->size)) bins[i] = static_cast<std::uint32_t>(bin);
    }
    if (bins[i] == Assignment::none) return {};
    add_times(rooms[bins[i]], pieces[i]->size, -1);
  }
  return bins;
}

/// Fills one bin after another, and goes back as soon as more room is wasted than there is to spare. That finds the
/// packings that fill bins to the brim.
class BinCompletion {
public:
  BinCompletion(Pieces pieces, const std::vector<Resources>& rooms) : pieces_(pieces), rooms_(rooms) {
    std::map<Resources, std::vector<std::size_t>, std::greater<>> by_size;
    for (std::size_t i = 0; i < pieces.size(); ++i) by_size[pieces[i]->size].push_back(i);
    for (auto& [size, members] : by_size) {
      const auto count = static_cast<Amount>(members.size());
      kinds_.push_back({size, std::move(members), count, std::vector<Amount>(rooms.size())});
    }
  }

  std::optional<Bins> run() {
    Totals spare{};
    for (const Resources& room : rooms_) add_to(spare, room, 1);
    for (const Kind& kind : kinds_) add_to(spare, kind.size, -kind.left);
    if (!begin_bin(0, spare)) return {};
    return hand_out();
  }

private:
  /// The sum over many bins may not fit an Amount.
  using Totals = std::array<long double, dimension_count>;
  struct Kind {
    Resources size;
    std::vector<std::size_t> members;
    Amount left;
    std::vector<Amount> in_bin;
  };

  static void add_to(Totals& totals, const Resources& size, Amount times) {
    for (std::size_t d = 0; d < dimension_count; ++d) totals[d] += static_cast<long double>(size[d]) * times;
  }

  bool begin_bin(std::size_t bin, const Totals& spare) {
    if (bin == rooms_.size()) return std::ranges::all_of(kinds_, [](const Kind& kind) { return kind.left == 0; });
    Totals to_come{};
    for (const Kind& kind : kinds_) add_to(to_come, kind.size, kind.left);
    return fill(bin, 0, rooms_[bin], to_come, spare);
  }

  /// `to_come` is all that is left of this kind and the later ones.
  bool fill(std::size_t bin, std::size_t number, const Resources& room, Totals to_come, Totals spare) {
    for (std::size_t d = 0; d < dimension_count; ++d) {
      if (std::max(0.0L, room[d] - to_come[d]) > spare[d]) return false;
    }
    if (number == kinds_.size()) {
      const auto still_fits = [&](const Kind& kind) { return kind.left > 0 && holds(room, kind.size); };
      add_to(spare, room, -1);
      return std::ranges::none_of(kinds_, still_fits) && begin_bin(bin + 1, spare);
    }
    Kind& kind = kinds_[number];
    add_to(to_come, kind.size, -kind.left);
    Amount most = kind.left;
    for (std::size_t d = 0; d < dimension_count; ++d) {
      if (kind.size[d] > 0) most = std::min(most, room[d] / kind.size[d]);
    }
    for (Amount count = most; count >= 0 && steps_ > 0; --count) {
      --steps_;
      Resources rest = room;
      add_times(rest, kind.size, -count);
      kind.left -= count;
      kind.in_bin[bin] = count;
      if (fill(bin, number + 1, rest, to_come, spare)) return true;
      kind.left += count;
    }
    return false;
  }

  Bins hand_out() {
    Bins bins(pieces_.size(), Assignment::none);
    for (Kind& kind : kinds_) {
      for (const std::size_t i : kind.members) {
        const std::uint32_t home = pieces_[i]->home;
        if (home == Assignment::none || kind.in_bin[home] == 0) continue;
        bins[i] = home;
        --kind.in_bin[home];
      }
      std::uint32_t bin = 0;
      for (const std::size_t i : kind.members) {
        if (bins[i] != Assignment::none) continue;
        while (kind.in_bin[bin] == 0) ++bin;
        bins[i] = bin;
        --kind.in_bin[bin];
      }
    }
    return bins;
  }

  Pieces pieces_;
  const std::vector<Resources>& rooms_;
  std::vector<Kind> kinds_;  // the largest first
  std::size_t steps_ = 100'000;
};

}  // namespace

std::optional<Bins> pack_bins(Pieces pieces, const std::vector<Resources>& rooms) {
  constexpr std::size_t deepest_search = 5000;
  for (const bool stayers_first : {true, false}) {
    if (std::optional<Bins> bins = pack_in_order(pieces, rooms, stayers_first)) return bins;
  }
  std::set<Resources> sizes;
  for (const Assignment::Piece* piece : pieces) sizes.insert(piece->size);
  if ((sizes.size() + 1) * rooms.size() > deepest_search) return {};
  return BinCompletion(pieces, rooms).run();
}

}  // namespace kumosim
