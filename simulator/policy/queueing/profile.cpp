#include "policy/queueing/profile.hpp"

#include <algorithm>

#include "core/instants.hpp"

namespace kumosim {
namespace {

constexpr std::size_t most_steps = 48;

/// Of the last that is at most `time`. The first must be. It has no branch that depends on the times.
std::size_t last_index_up_to(const std::vector<double>& times, double time) {
  std::size_t index = 0;
  for (std::size_t left = times.size(); left > 1;) {
    const std::size_t half = left / 2;
    index += times[index + half] <= time ? half : 0;
    left -= half;
  }
  return index;
}

template <class T>
auto iterator_at(std::vector<T>& items, std::size_t index) {
  return items.begin() + static_cast<std::ptrdiff_t>(index);
}

}  // namespace

Profile::Position Profile::step_at(double time) const {
  time += rounding_at(time);
  if (blocks_[0].times.size() > 1 && time < blocks_[0].times[1]) return {};
  const std::size_t block = last_index_up_to(starts_, time);
  return {block, last_index_up_to(blocks_[block].times, time)};
}

/// The last that begins in an earlier instant, but none before `from`. It is mostly near.
Profile::Position Profile::step_before(double time, Position from) const {
  if (time != infinity) time -= rounding_at(time) + 1e-305;
  if (from.block + 1 < starts_.size() && starts_[from.block + 1] <= time) {
    const std::size_t block = last_index_up_to(starts_, time);
    return {block, last_index_up_to(blocks_[block].times, time)};
  }
  const std::vector<double>& times = blocks_[from.block].times;
  while (from.step + 1 < times.size() && times[from.step + 1] <= time) ++from.step;
  return from;
}

Amount Profile::amount_at(Position at) const { return blocks_[at.block].amounts[at.step] + blocks_[at.block].offset; }

bool Profile::advance(Position& at) const {
  ++at.step;
  if (at.step == blocks_[at.block].times.size()) at = {at.block + 1, 0};
  return at.block < blocks_.size();
}

Profile::Position Profile::one_before(Position at) const {
  return at.step > 0 ? Position{at.block, at.step - 1} : Position{at.block - 1, blocks_[at.block - 1].times.size() - 1};
}

/// Returns the step that begins then.
Profile::Position Profile::split(double time) {
  const Position at = step_at(time);
  Block& block = blocks_[at.block];
  if (block.times[at.step] + rounding_at(time) >= time) return at;
  block.times.insert(iterator_at(block.times, at.step + 1), time);
  block.amounts.insert(iterator_at(block.amounts, at.step + 1), Amount{block.amounts[at.step]});
  return {at.block, at.step + 1};
}

/// Removes a step that is like the one before. Its block may be left empty.
void Profile::join(Position at) {
  if (at == Position()) return;
  if (amount_at(one_before(at)) != amount_at(at)) return;
  Block& block = blocks_[at.block];
  block.times.erase(iterator_at(block.times, at.step));
  block.amounts.erase(iterator_at(block.amounts, at.step));
}

/// Call after a change to its steps. Only later blocks get other numbers.
void Profile::settle(std::size_t number) {
  if (blocks_[number].times.empty()) {
    blocks_.erase(iterator_at(blocks_, number));
    starts_.erase(iterator_at(starts_, number));
    return;
  }
  Block& block = blocks_[number];
  if (block.times.size() > most_steps) {
    const std::size_t kept = most_steps / 2;
    Block rest{{iterator_at(block.times, kept), block.times.end()},
               {iterator_at(block.amounts, kept), block.amounts.end()},
               block.offset};
    block.times.resize(kept);
    block.amounts.resize(kept);
    blocks_.insert(iterator_at(blocks_, number + 1), std::move(rest));
    starts_.insert(iterator_at(starts_, number + 1), 0);
    settle(number + 1);
    return settle(number);
  }
  starts_[number] = block.times[0];
  Amount least = block.amounts[0];
  Amount most = least;
  for (const Amount amount : block.amounts) {
    least = std::min(least, amount);
    most = std::max(most, amount);
  }
  block.least = least;
  block.most = most;
}

void Profile::add(double begin, double end, Amount amount) {
  if (!is_before(begin, end)) return;
  const Position first = split(begin);
  const Position last = end == infinity ? Position{blocks_.size() - 1, blocks_.back().times.size()} : split(end);
  for (std::size_t number = first.block; number <= last.block; ++number) {
    Block& block = blocks_[number];
    if (number != first.block && number != last.block) {
      block.offset += amount;
      continue;
    }
    const std::size_t past = number == last.block ? last.step : block.amounts.size();
    for (std::size_t step = number == first.block ? first.step : 0; step < past; ++step) block.amounts[step] += amount;
  }
  if (end != infinity) join(last);
  if (first != last) join(first);
  if (last.block != first.block) settle(last.block);
  settle(first.block);
}

void Profile::forget_before(double time) {
  const Position at = step_at(time);
  if (at == Position()) return;
  blocks_.erase(blocks_.begin(), iterator_at(blocks_, at.block));
  starts_.erase(starts_.begin(), iterator_at(starts_, at.block));
  Block& block = blocks_[0];
  block.times.erase(block.times.begin(), iterator_at(block.times, at.step));
  block.amounts.erase(block.amounts.begin(), iterator_at(block.amounts, at.step));
  block.times[0] = -infinity;
  settle(0);
}

/// Moves on to the first step that has so much, if any.
bool Profile::skip_to_enough(Position& at, Amount amount, double before) const {
  for (; at.block < blocks_.size() && starts_[at.block] < before; at = {at.block + 1, 0}) {
    const Block& block = blocks_[at.block];
    const Amount enough = amount - block.offset;
    if (block.most < enough) continue;
    for (; at.step < block.amounts.size(); ++at.step) {
      if (block.amounts[at.step] >= enough) return true;
    }
  }
  return false;
}

/// Moves on to the first step that has less, if any.
bool Profile::skip_to_short(Position& at, Amount amount) const {
  for (; at.block < blocks_.size(); at = {at.block + 1, 0}) {
    const Block& block = blocks_[at.block];
    const Amount enough = amount - block.offset;
    if (block.least >= enough) continue;
    for (; at.step < block.amounts.size(); ++at.step) {
      if (block.amounts[at.step] < enough) return true;
    }
  }
  return false;
}

double Profile::end_of(Position at) const { return advance(at) ? blocks_[at.block].times[at.step] : infinity; }

/// Moves back to the last step that has less, if there is one from `first` on.
bool Profile::find_last_short(Position first, Position& at, Amount amount) const {
  for (std::size_t number = at.block + 1; number > first.block; --number) {
    const Block& block = blocks_[number - 1];
    const Amount enough = amount - block.offset;
    if (block.least >= enough) continue;
    const std::size_t from = number - 1 == first.block ? first.step : 0;
    for (std::size_t step = number - 1 == at.block ? at.step + 1 : block.amounts.size(); step > from; --step) {
      if (block.amounts[step - 1] >= enough) continue;
      at = {number - 1, step - 1};
      return true;
    }
  }
  return false;
}

/// Each window is checked from its end, so that the next can begin behind the last step that is in the way.
double Profile::earliest(Amount amount, const Search& search) const {
  const double before = std::min(search.before, search.latest);
  for (Position at = step_at(search.from); skip_to_enough(at, amount, before);) {
    const double start = std::max(search.from, blocks_[at.block].times[at.step]);
    if (!is_before(start, before)) break;
    Position last = step_before(std::min(start + search.length, search.latest), at);
    if (!find_last_short(at, last, amount)) return start;
    at = last;
  }
  return search.latest;
}

double Profile::free_since(Amount amount, double from, double time) const {
  Position at = step_before(time, {});
  if (amount_at(at) < amount) return time;
  return find_last_short({}, at, amount) ? std::max(from, end_of(at)) : from;
}

/// It takes the whole time to be as high as its highest step, and widens it level by level.
void Profile::find_hollows(double now, double begin, double end, Hollows& hollows) const {
  if (hollows.is_everywhere()) return;
  Position left = step_at(begin);
  Position right = left;
  Amount height = amount_at(left);
  while (advance(right) && is_before(blocks_[right.block].times[right.step], end))
    height = std::max(height, amount_at(right));
  bool has_left = left != Position();
  if (has_left) left = one_before(left);
  for (std::size_t level = hollows.level_of(height); level > 0;) {
    const Amount least = hollows.least_of(level);
    has_left = has_left && find_last_short({}, left, least);
    const bool has_right = skip_to_short(right, least);
    const double from = has_left ? std::max(now, end_of(left)) : now;
    const double to = has_right ? blocks_[right.block].times[right.step] : infinity;
    const std::size_t lower =
        hollows.level_of(std::max(has_left ? amount_at(left) : 0, has_right ? amount_at(right) : 0));
    for (; level > lower; --level) hollows.add(level, from, just_after(to) - from);
  }
}

Amount Profile::least(double begin, double end) const {
  Position at = step_at(begin);
  Amount found = amount_at(at);
  while (advance(at) && is_before(blocks_[at.block].times[at.step], end)) found = std::min(found, amount_at(at));
  return found;
}

double Profile::next_rise(double after) const {
  Position at = step_at(after);
  for (Amount before = amount_at(at); advance(at); before = amount_at(at)) {
    if (amount_at(at) > before) return blocks_[at.block].times[at.step];
  }
  return infinity;
}

}  // namespace kumosim
